#include "provider/hook_answer.h"

#include "base/str.h"
#include "base/utf8.h"
#include "format/json/edit.h"
#include "format/json/json.h"
#include "format/json/span.h"

#include <string.h>

enum { FAILED = 1, OBJECTED = 2 };

/* All runs of the hook for one event, summed up. Its lists hold strings. */
typedef struct run_summary {
	bndl__arena *arena;
	const bndl_event *event;
	const bndl__event_spec *spec;
	const bndl__answer_syntax *syntax;
	bndl__list objections;
	bndl__list questions; /* the reasons to ask the user */
	bndl__list halts;     /* the reasons to stop the agent altogether */
	bndl__list contexts;
	bndl__list messages;
	bndl__list errors;
	size_t allowed; /* how many runs spared the user a question */
	bool has_failed;
	json_t *input; /* that the tool is to have in place of its own; or NULL */
} run_summary;

static void add_text(run_summary *self, bndl__list *texts, const char *text)
{
	const char *trimmed = text ? bndl__trim(self->arena, bndl__copy(self->arena, text)) : "";

	if (*trimmed)
		bndl__list_add_unique(self->arena, texts, trimmed);
}

/* Codex and Gemini take no notice of a decision that has no reason. */
static void add_reason(run_summary *self, bndl__list *reasons, const char *text)
{
	add_text(self, reasons, text);
	if (!reasons->count)
		bndl__list_add(self->arena, reasons, "A hook objects, and gives no reason.");
}

static void read_decision(run_summary *self, const char *decision, const char *reason,
			  bool succeeded)
{
	if (bndl__equal(decision, "deny") || bndl__equal(decision, "block"))
		add_reason(self, &self->objections, reason);
	else if (bndl__equal(decision, "ask") || bndl__equal(decision, "defer"))
		add_reason(self, &self->questions, reason);
	else if (bndl__equal(decision, "allow") || bndl__equal(decision, "approve"))
		self->allowed += succeeded;
}

/* Some scripts see from their environment which client runs them, and answer as that one asks. */
static void read_foreign_keys(run_summary *self, const json_t *root, bool succeeded)
{
	read_decision(self, bndl__json_peek_string(root, "permissionDecision"),
		      bndl__json_peek_string(root, "permissionDecisionReason"), succeeded);
	if (!bndl__equal(bndl__json_peek_string(root, "permission"), "allow"))
		read_decision(self, bndl__json_peek_string(root, "permission"),
			      bndl__json_peek_string(root, "user_message"), false);
	add_text(self, &self->contexts, bndl__json_peek_string(root, "additionalContext"));
	add_text(self, &self->contexts, bndl__json_peek_string(root, "additional_context"));
}

static void read_json(run_summary *self, json_t *root, bool succeeded)
{
	json_t *own = json_object_get(root, "hookSpecificOutput");
	json_t *permission = json_object_get(own, "decision");
	json_t *input = json_object_get(permission ? permission : own, "updatedInput");
	size_t allowed = self->allowed;

	read_decision(self, bndl__json_peek_string(root, "decision"),
		      bndl__json_peek_string(root, "reason"), succeeded);
	read_decision(self, bndl__json_peek_string(own, "permissionDecision"),
		      bndl__json_peek_string(own, "permissionDecisionReason"), succeeded);
	read_decision(self, bndl__json_peek_string(permission, "behavior"),
		      bndl__json_peek_string(permission, "message"), succeeded);
	read_foreign_keys(self, root, succeeded);
	/* A run counts once, in however many keys it allows. */
	self->allowed = allowed + (self->allowed > allowed);
	if (json_is_false(json_object_get(root, "continue")))
		add_reason(self, &self->halts, bndl__json_peek_string(root, "stopReason"));
	add_text(self, &self->contexts, bndl__json_peek_string(own, "additionalContext"));
	add_text(self, &self->messages, bndl__json_peek_string(root, "systemMessage"));
	if (json_is_object(input) && !self->input && self->spec->objection == BNDL__REFUSES)
		self->input = json_incref(input);
}

/* A guard that could not do its job refuses. Any other hook fails aloud. */
static void fail_safely(run_summary *self, const char *why)
{
	bool is_guard = self->spec->objection == BNDL__REFUSES;

	add_text(self, is_guard ? &self->objections : &self->errors,
		 bndl__concat(self->arena, is_guard ? "Blocked, since " : "Not done, since ", why,
			      "."));
	self->has_failed = true;
}

/* Output that starts like an answer may hold a refusal. Claude Code would heed it if it is JSON at
 * all, as with half a surrogate pair in its reason, and would otherwise report an error. */
static void notice_unread_answer(run_summary *self, const char *text)
{
	bndl__cursor cursor = bndl__cursor_new(text, strlen(text));

	if (text[strspn(text, " \t\r\n")] != '{')
		return;
	if (bndl__json_check(&cursor))
		fail_safely(self,
			    "the hook's answer has a string or a number that is out of range");
	else
		add_text(self, &self->errors, "The hook's answer is not valid JSON.");
	self->has_failed = true;
}

static void read_run(run_summary *self, int status, const char *output, const char *errors)
{
	const char *text = bndl__past_bom(output ? output : "");
	json_t *root = bndl__json_from_text(self->arena, text);

	if (json_is_object(root))
		read_json(self, root, status == 0);
	else if (status == 0 && self->spec->text_is_context)
		add_text(self, &self->contexts, text);
	if (!root && status != OBJECTED)
		notice_unread_answer(self, text);
	json_decref(root);
	if (status == OBJECTED) {
		add_reason(self, &self->objections, errors);
		return;
	}
	add_text(self, &self->errors, errors);
	if (status && !self->errors.count)
		add_text(self, &self->errors,
			 bndl__format(self->arena, "The hook failed with exit status %d.", status));
	self->has_failed |= status != 0;
}

static void check_coverage(run_summary *self, size_t run_count)
{
	const bndl_report *report = &self->event->report;
	const bndl_diagnostic *fault = bndl__list_at(&report->diagnostics, 0);

	if (report->arena.failed)
		fail_safely(self, "memory ran out before the hook could run");
	else if (fault)
		fail_safely(self, bndl__format(self->arena, "the hook could not run: %s%s%s",
					       fault->file ? fault->file : "",
					       fault->file ? ": " : "", fault->message));
	else if (run_count < self->event->payloads.count)
		fail_safely(
			self,
			bndl__format(self->arena,
				     "the hook ran for only %zu of %zu files; change fewer at once",
				     run_count, self->event->payloads.count));
}

/* Turns what the client cannot do into what it can. */
static void adapt(run_summary *self)
{
	bndl__event kind = self->event->kind;
	bool takes_input =
		kind == BNDL__BEFORE_TOOL && self->syntax->input_key && !self->event->is_split;

	if (self->input && !takes_input)
		fail_safely(self,
			    "a hook changes this call, and the client cannot take the change");
	if (kind == BNDL__BEFORE_TOOL && self->questions.count && !self->syntax->ask.key)
		fail_safely(
			self,
			bndl__concat(
				self->arena,
				"a hook wants the user to confirm this, and the client cannot ask (",
				bndl__join(self->arena, &self->questions, "\n"), ")"));
	if (self->spec->objection == BNDL__ONLY_COMPLAINS && self->objections.count) {
		bndl__list_extend(self->arena, &self->errors, &self->objections);
		self->has_failed = true;
	}
	if (self->spec->objection == BNDL__ONLY_COMPLAINS ||
	    (self->spec->objection == BNDL__KEEPS_GOING && self->halts.count))
		self->objections = (bndl__list){ 0 };
	else
		bndl__list_extend(self->arena, &self->objections, &self->halts);
}

/* Sets the key, if the client has it, to the texts, if there are any. */
static void say(const run_summary *self, json_t *out, const char *key, const bndl__list *texts)
{
	if (key && texts->count)
		bndl__json_set_string(self->arena, out, key, bndl__join(self->arena, texts, "\n"));
}

static void say_decision(const run_summary *self, json_t *out, const bndl__decision_syntax *syntax,
			 const bndl__list *reasons)
{
	if (syntax->key)
		bndl__json_set_string(self->arena, out, syntax->key, syntax->value);
	say(self, out, syntax->reason_key, reasons);
}

/* The hook's input for the tool, under the names that the client gave its arguments. */
static void say_input(const run_summary *self, json_t *out)
{
	json_t *given = bndl__json_from_text(self->arena, self->event->input);

	for (const bndl__hook_word *word = self->event->dialect->arguments; word && word->name;
	     word++) {
		json_t *value = json_object_get(self->input, word->claude);

		if (value && json_object_get(given, word->name) &&
		    (!word->only || bndl__equal(word->only, self->event->tool))) {
			bndl__json_set(self->arena, self->input, word->name, json_incref(value));
			json_object_del(self->input, word->claude);
		}
	}
	json_decref(given);
	bndl__json_set(self->arena, out, self->syntax->input_key, json_incref(self->input));
	if (self->syntax->allow_key)
		bndl__json_set_string(self->arena, out, self->syntax->allow_key, "allow");
}

static void say_consent(const run_summary *self, json_t *out)
{
	static const bndl__list none;
	bndl__event kind = self->event->kind;
	/* A hook that allows one file of a patch has not allowed the others. */
	bool allows = self->allowed && self->allowed == self->event->call_count;

	if (kind == BNDL__BEFORE_TOOL && self->questions.count)
		say_decision(self, out, &self->syntax->ask, &self->questions);
	else if (allows && kind == BNDL__BEFORE_TOOL)
		say_decision(self, out, &self->syntax->allow, &none);
	else if (allows && kind == BNDL__PERMISSION)
		say_decision(self, out, &self->syntax->grant, &none);
	if (self->input && self->event->input)
		say_input(self, out);
	say(self, out, self->syntax->context_key, &self->contexts);
}

static void write_answer(run_summary *self, bndl_answer *answer)
{
	bndl__arena *arena = self->arena;
	const bndl__answer_syntax *syntax = self->syntax;
	const bndl__decision_syntax *objection = &syntax->objections[self->event->kind];

	if (self->objections.count && !objection->key && !objection->reason_key) {
		answer->exit_status = OBJECTED;
		answer->errors =
			bndl__concat(arena, bndl__join(arena, &self->objections, "\n"), "\n", "");
		return;
	}

	json_t *out = json_object();

	if (self->objections.count)
		say_decision(self, out, objection, &self->objections);
	else
		say_consent(self, out);
	if (self->halts.count && syntax->halt_key) {
		bndl__json_set(arena, out, "continue", json_false());
		say(self, out, syntax->halt_key, &self->halts);
	}
	say(self, out, syntax->message_key, &self->messages);
	if (!syntax->message_key)
		bndl__list_extend(arena, &self->errors, &self->messages);
	if (json_object_get(out, "hookSpecificOutput"))
		bndl__json_set_string(arena, out, "hookSpecificOutput.hookEventName",
				      self->event->dialect->events[self->event->kind]);
	if (json_object_size(out))
		answer->output = bndl__concat(arena, bndl__json_text(arena, out), "\n", "");
	else if (self->has_failed && !syntax->failure_blocks)
		answer->exit_status = FAILED;
	if (self->errors.count)
		answer->errors =
			bndl__concat(arena, bndl__join(arena, &self->errors, "\n"), "\n", "");
	json_decref(out);
}

void bndl__translate_answer(bndl_answer *answer, const bndl_event *event,
			    const bndl_answer_options *runs)
{
	run_summary self = { &answer->report.arena, event, &bndl__events[event->kind],
			     &event->dialect->answers };

	answer->output = answer->errors = "";
	for (size_t i = 0; i < runs->count; i++)
		read_run(&self, runs->exit_statuses[i], runs->outputs ? runs->outputs[i] : NULL,
			 runs->errors ? runs->errors[i] : NULL);
	check_coverage(&self, runs->count);
	adapt(&self);
	write_answer(&self, answer);
	json_decref(self.input);
}
