/* libbundlelife: bundles of skills, rules, agents, commands, hooks and MCP servers for AI coding
 * tools. Include this header and link with `pkg-config --libs libbundlelife`.
 *
 * These rules hold for every call; each call states only what it adds to them.
 *
 * Names.      A result x has x_report(), which borrows its status and diagnostics, and x_free().
 *             A list is read through a _count accessor and one that takes an index from 0.
 * Ownership.  A call that sets a non-const `**out` gives the caller a result to free with that
 *             type's _free call, which accepts NULL. Everything an accessor returns is borrowed,
 *             and lasts until the result it came from is freed. Arguments are copied.
 * Errors.     A call that can fail returns a bndl_status, and sets *out even then, so that its
 *             report can say why. *out is NULL only for BNDL_NO_MEMORY, so free it after
 *             BNDL_MISUSE too. Accessors cannot fail: given NULL, or an index past the end, they
 *             return NULL or 0. Any call that reads the project can give BNDL_IO, BNDL_CANCELLED,
 *             or a finding about its settings or state.
 * Threads.    The library has no global state. Use a context, and a plan made from it, on one
 *             thread at a time. Any number of threads may read one result through const accessors.
 * Fork.       Between calls there is no thread, so a child may use what it inherits; but only one
 *             of the two may apply a plan. The lock is released by the process that took it.
 * Options.    Zero the struct and set `size` to its size; zero is each field's default, and NULL
 *             stands for all defaults. Fields are only ever appended. Unknown flags are rejected.
 * Text.       Strings are UTF-8 and end with NUL. Relative paths are relative to the context's
 *             folder.
 * Binding.    No call needs a macro or takes a struct by value. An enumeration is an int.
 */
#ifndef BUNDLELIFE_H
#define BUNDLELIFE_H

#include <bundlelife/activity.h>
#include <bundlelife/allow.h>
#include <bundlelife/artifact.h>
#include <bundlelife/bundle.h>
#include <bundlelife/capabilities.h>
#include <bundlelife/catalog.h>
#include <bundlelife/catalog_use.h>
#include <bundlelife/choose.h>
#include <bundlelife/common.h>
#include <bundlelife/config.h>
#include <bundlelife/context.h>
#include <bundlelife/deploy.h>
#include <bundlelife/doctor.h>
#include <bundlelife/import.h>
#include <bundlelife/overview.h>
#include <bundlelife/plan.h>
#include <bundlelife/plugin.h>
#include <bundlelife/projects.h>
#include <bundlelife/promote.h>
#include <bundlelife/quickref.h>
#include <bundlelife/render.h>
#include <bundlelife/report.h>
#include <bundlelife/resolve.h>
#include <bundlelife/restore.h>
#include <bundlelife/save.h>
#include <bundlelife/scaffold.h>
#include <bundlelife/search.h>
#include <bundlelife/translate.h>
#include <bundlelife/validate.h>
#include <bundlelife/verdict.h>

#endif
