#include <fmt/format.h>

#include "cli/command.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {
namespace {

void execute_merge(const Context& context) {
  const Arguments& arguments = context.arguments;
  if (arguments.operands().empty())
    throw InputError("merge needs the checkpoints of the parts; see `prospect merge --help`");
  const auto [made, runs] = merge_studies(arguments.operands(), arguments.required("checkpoint"));
  context.console.note(fmt::format(
      "{} of {} runs are made; the study's command, without --part, {}prints the results", made,
      runs, made < runs ? "makes the rest and " : ""));
}

}  // namespace

Command merge_command() {
  return {"merge",
          "PART.h5... --checkpoint ALL.h5",
          "join the parts of a study",
          "The parts are the checkpoints of one `study` or `density study`, made with --part.\n",
          "prospect merge part-*.h5 --checkpoint study.h5",
          {{"Options",
            {{"checkpoint", "FILE",
              "the file to add the runs of all parts to; it keeps any that it has"}}}},
          execute_merge};
}

}  // namespace prospect
