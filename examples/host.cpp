// What an editor does with the library, in C++17.
//
//     c++ -std=c++17 host.cpp $(pkg-config --cflags --libs libbundlelife) -o host
//     ./host check manifest.json <unsaved-text
//     ./host deploy PROJECT [SECONDS]
//
// deploy previews the plan, asks about each file of the user's that is in the way, and applies it.
// It gives up, with nothing written, if applying takes longer than SECONDS.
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

void show_diagnostics(const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *found = bndl_report_diagnostic(report, i);

		if (const char *file = bndl_diagnostic_file(found))
			std::cout << file << ':';
		if (const size_t line = bndl_diagnostic_line(found))
			std::cout << line << ':' << bndl_diagnostic_column(found) << ':';
		std::cout << ' ' << bndl_severity_name(bndl_diagnostic_severity(found)) << ": "
			  << bndl_diagnostic_message(found) << '\n';
		if (const char *hint = bndl_diagnostic_hint(found))
			std::cout << "  hint: " << hint << '\n';
	}
}

bndl_status check_buffer(const char *path)
{
	const std::string text(std::istreambuf_iterator<char>(std::cin), {});
	bndl_report *made = nullptr;
	const bndl_status status = bndl_validate_text(&made, path, text.data(), text.size(), 0);
	const owned<bndl_report> report(made, bndl_report_free);

	show_diagnostics(report.get());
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
	const auto show_progress = [](void * /*data*/, bndl_phase phase, size_t done,
				      size_t total) {
		std::cout << bndl_phase_name(phase) << ' ' << done << '/' << total << '\n';
	};
	const auto is_late = [](void *data) -> int {
		return steady::now() >= *static_cast<decltype(deadline) *>(data);
	};

	bndl_context_set_progress(context, show_progress, nullptr);
	bndl_context_set_cancel(context, is_late, &deadline);

	const bndl_status status = bndl_plan_apply(plan);

	bndl_context_set_cancel(context, nullptr, nullptr);
	return status;
}

bndl_status deploy(const char *project, seconds patience)
{
	bndl_context_options options{};
	bndl_context *new_context = nullptr;
	bndl_plan *new_plan = nullptr;

	options.size = sizeof(options);
	options.folder = project;
	options.environment = [](void * /*data*/, const char *name) -> const char * {
		return std::getenv(name);
	};

	bndl_status status = bndl_context_new(&new_context, &options);
	const owned<bndl_context> context(new_context, bndl_context_free);

	if (status == BNDL_OK)
		status = bndl_plan_use(&new_plan, context.get(), nullptr);

	// Declared after its context, so it is freed first.
	const owned<bndl_plan> plan(new_plan, bndl_plan_free);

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
	else if ((argc == 3 || argc == 4) && words[1] == "deploy")
		status = deploy(argv[2], seconds(argc == 4 ? std::strtod(argv[3], nullptr) : 60));
	else
		std::cerr << "usage: host check PATH | host deploy PROJECT [SECONDS]\n";
	std::cout << bndl_status_name(status) << '\n';
	return status == BNDL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
