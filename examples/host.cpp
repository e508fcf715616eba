// What an editor does with the library, in C++17.
//
//     c++ -std=c++17 host.cpp $(pkg-config --cflags --libs libbundlelife) -o host
//     ./host check PATH <unsaved-text              one buffer, by itself
//     ./host fix PATH <unsaved-text                the buffer with the offered fixes applied
//     ./host check-all PROJECT PATH <unsaved-text  the project, as if the buffer were saved
//     ./host source PROJECT PATH                   where a deployed file comes from
//     ./host deploy PROJECT [SECONDS]
//
// deploy previews the plan, asks about each file of the user's that is in the way, and applies it.
// It gives up, with nothing written, if applying takes longer than SECONDS.
#include <algorithm>
#include <bundlelife.h>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

namespace
{

using steady = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

using context_ptr = owned<bndl_context>;

void show_place(const bndl_diagnostic *found)
{
	if (const char *file = bndl_diagnostic_file(found))
		std::cout << file << ':';
	if (const size_t line = bndl_diagnostic_line(found))
		std::cout << line << ':' << bndl_diagnostic_column(found) << ':';
	std::cout << ' ' << bndl_severity_name(bndl_diagnostic_severity(found)) << ": "
		  << bndl_diagnostic_message(found) << '\n';
	if (bndl_diagnostic_has_range(found))
		std::cout << "  bytes: " << bndl_diagnostic_start(found) << '-'
			  << bndl_diagnostic_end(found) << '\n';
}

void show_diagnostics(const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *found = bndl_report_diagnostic(report, i);

		show_place(found);
		if (const char *hint = bndl_diagnostic_hint(found))
			std::cout << "  hint: " << hint << '\n';
		if (const char *fix = bndl_diagnostic_fix_text(found))
			std::cout << "  fix: " << fix << '\n';
		for (size_t j = 0; j < bndl_diagnostic_related_count(found); j++)
			show_place(bndl_diagnostic_related(found, j));
	}
}

std::string read_buffer()
{
	return { std::istreambuf_iterator<char>(std::cin), {} };
}

owned<bndl_report> validate(const char *path, const std::string &text)
{
	bndl_report *made = nullptr;

	bndl_validate_text(&made, path, text.data(), text.size(), 0);
	return { made, bndl_report_free };
}

bndl_status check_buffer(const char *path)
{
	const auto report = validate(path, read_buffer());

	show_diagnostics(report.get());
	return bndl_report_status(report.get());
}

bndl_status fix_buffer(const char *path)
{
	std::string text = read_buffer();
	const auto report = validate(path, text);
	std::vector<const bndl_diagnostic *> fixable;

	for (size_t i = 0; i < bndl_report_count(report.get()); i++)
		if (bndl_diagnostic_fix_text(bndl_report_diagnostic(report.get(), i)))
			fixable.push_back(bndl_report_diagnostic(report.get(), i));

	// From the last to the first, so that no fix moves the bytes of one that is still to come.
	std::sort(fixable.begin(), fixable.end(), [](const auto *one, const auto *other) {
		return bndl_diagnostic_fix_start(one) > bndl_diagnostic_fix_start(other);
	});
	for (const bndl_diagnostic *found : fixable) {
		const size_t start = bndl_diagnostic_fix_start(found);

		text.replace(start, bndl_diagnostic_fix_end(found) - start,
			     bndl_diagnostic_fix_text(found));
	}
	std::cout << text;
	return bndl_report_status(validate(path, text).get());
}

// Empty if it fails, which the first call that is given it reports.
context_ptr open_project(const char *project)
{
	bndl_context_options options{};
	bndl_context *made = nullptr;

	options.size = sizeof(options);
	options.folder = project;
	options.flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT;
	bndl_context_new(&made, &options);
	return { made, bndl_context_free };
}

bndl_status check_project(const context_ptr &context, const char *path)
{
	const std::string text = read_buffer();
	bndl_report *made = nullptr;
	bndl_status status =
		bndl_context_set_overlay(context.get(), path, text.data(), text.size());

	if (status == BNDL_OK)
		status = bndl_validate(&made, context.get(), nullptr);

	const owned<bndl_report> report(made, bndl_report_free);

	show_diagnostics(report.get());
	return status;
}

bndl_status go_to_source(const context_ptr &context, const char *path)
{
	bndl_inspect_options options{};
	bndl_overview *made = nullptr;

	options.size = sizeof(options);
	options.paths = &path;
	options.path_count = 1;

	const bndl_status status = bndl_inspect(&made, context.get(), &options);
	const owned<bndl_overview> overview(made, bndl_overview_free);

	for (size_t i = 0; i < bndl_overview_output_count(overview.get()); i++) {
		const bndl_output *output = bndl_overview_output(overview.get(), i);

		for (size_t j = 0; j < bndl_output_source_count(output); j++)
			std::cout << bndl_output_source(output, j) << " ("
				  << bndl_state_name(bndl_output_state(output)) << ")\n";
	}
	show_diagnostics(bndl_overview_report(overview.get()));
	return status;
}

void show_side(const char *title, const bndl_step *step, bndl_side side)
{
	char *made = nullptr;
	size_t length = 0;
	const bndl_status status = bndl_step_bytes(&made, &length, step, side);
	const owned<char> bytes(made, bndl_string_free);

	std::cout << "--- " << title << '\n';
	if (bytes)
		std::cout.write(bytes.get(), static_cast<std::streamsize>(length));
	else
		std::cout << '(' << (status == BNDL_OK ? "none" : bndl_status_name(status))
			  << ")\n";
}

bndl_decision ask(const bndl_step *step)
{
	std::string answer;

	show_side("yours", step, BNDL_SIDE_BEFORE);
	show_side("the bundle's", step, BNDL_SIDE_AFTER);
	std::cout << "Overwrite it, after a backup? [y/N]\n";
	std::getline(std::cin, answer);
	return answer == "y" ? BNDL_DECISION_OVERWRITE : BNDL_DECISION_KEEP;
}

// Decisions take effect when the plan is revised or applied, so the list is stable meanwhile.
void preview(bndl_plan *plan)
{
	for (size_t i = 0; i < bndl_plan_count(plan); i++) {
		const bndl_step *step = bndl_plan_step(plan, i);

		std::cout << bndl_action_name(bndl_step_action(step)) << ' ' << bndl_step_path(step)
			  << " (" << bndl_reason_name(bndl_step_reason(step)) << ")\n";
		if (bndl_step_is_decidable(step))
			bndl_plan_decide(plan, step, ask(step));
	}
}

bndl_status apply(bndl_context *context, bndl_plan *plan, seconds patience)
{
	auto deadline = steady::now() + patience;
	const auto show_progress = [](void * /*data*/, bndl_phase phase, const char *label,
				      size_t done, size_t total) {
		std::cout << bndl_phase_name(phase) << ' ' << done << '/' << total << ": " << label
			  << '\n';
	};
	const auto is_late = [](void *data) -> int {
		return steady::now() >= *static_cast<decltype(deadline) *>(data);
	};

	bndl_context_set_labelled_progress(context, show_progress, nullptr);
	bndl_context_set_cancel(context, is_late, &deadline);

	const bndl_status status = bndl_plan_apply(plan);

	bndl_context_set_cancel(context, nullptr, nullptr);
	return status;
}

// The plan is freed before the context, which it borrows.
bndl_status deploy(const context_ptr &context, seconds patience)
{
	bndl_plan *made = nullptr;
	bndl_status status = bndl_plan_use(&made, context.get(), nullptr);
	const owned<bndl_plan> plan(made, bndl_plan_free);

	// A conflict is a finding, not a failure: a plan that has a digest can go ahead.
	if (bndl_plan_digest(plan.get())) {
		preview(plan.get());
		status = apply(context.get(), plan.get(), patience);
	}
	show_diagnostics(bndl_plan_report(plan.get()));
	return status;
}

} // namespace

int main(int argc, char **argv)
{
	const std::vector<std::string> words(argv, argv + argc);
	bndl_status status = BNDL_MISUSE;

	if (argc == 3 && words[1] == "check")
		status = check_buffer(argv[2]);
	else if (argc == 3 && words[1] == "fix")
		status = fix_buffer(argv[2]);
	else if (argc == 4 && words[1] == "check-all")
		status = check_project(open_project(argv[2]), argv[3]);
	else if (argc == 4 && words[1] == "source")
		status = go_to_source(open_project(argv[2]), argv[3]);
	else if ((argc == 3 || argc == 4) && words[1] == "deploy")
		status = deploy(open_project(argv[2]),
				seconds(argc == 4 ? std::strtod(argv[3], nullptr) : 60));
	else
		std::cerr << "usage: host check|fix|check-all|source|deploy ...\n";
	std::cerr << bndl_status_name(status) << '\n';
	return status == BNDL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
