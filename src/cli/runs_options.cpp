#include "cli/runs_options.hpp"

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/time_limit.hpp"
#include "prospect/error.hpp"

namespace prospect {

OptionGroup runs_options() {
  return {
      "The runs",
      {{"runs", "R", "the number of runs (default 20); a larger number extends a checkpoint"},
       {"checkpoint", "FILE",
        "the HDF5 file that keeps every curve, for resuming and for `prospect report`"},
       {"part", "I/N", "make only every N-th run, from run I on; `prospect merge` joins the parts"},
       time_limit_option()}};
}

Runs read_runs(const Context& context) {
  const Arguments& arguments = context.arguments;
  start_clock(context);
  check_destination(arguments, "checkpoint");
  Runs runs{.checkpoint = arguments.text("checkpoint")};
  runs.count = arguments.count("runs", 1, 1'000'000).value_or(runs.count);
  if (const auto text = arguments.text("part")) {
    const std::vector<std::string> numbers = split(*text, '/');
    if (numbers.size() != 2 || !runs.checkpoint)
      throw InputError("--part needs a --checkpoint, and the form I/N: 0/4 is the first of four");
    runs.parts = whole_number("part", numbers[1], 1);
    runs.part = whole_number("part", numbers[0], 0, runs.parts - 1);
  }
  return runs;
}

}  // namespace prospect
