#include "report/report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "prospect/error.hpp"
#include "run/box_experiment.hpp"
#include "run/pair_experiment.hpp"
#include "run/stream_experiment.hpp"
#include "store/checkpoint.hpp"

namespace prospect {
namespace {

void execute_report(const Context& context) {
  check_destination(context.arguments, "output");
  const std::string& path = context.arguments.operand("results file");
  const Document document = read_checkpoint(path);
  const std::map<std::string, std::string (*)(const Document&)> pages = {
      {"run", run_page},
      {BoxExperiment::kKind, run_page},
      {PairExperiment::kKind, run_page},
      {StreamExperiment::kKind, run_page},
      {"study", study_page},
      {"scaling", scaling_page},
      {"density suggestion", density_page},
      {"density run", density_page},
      {"density study", density_page}};
  if (!pages.contains(document.kind())) {
    throw InputError(
        fmt::format("{} holds a {}; give the --checkpoint of a run, a study or a bench",
                    printable(path), quote(document.kind())));
  }
  deliver(context.arguments, pages.at(document.kind())(document));
}

}  // namespace

Command report_command() {
  return {"report",
          "F.h5 --output F.html",
          "draw a run, a study or timings as one web page",
          "F.h5 is the checkpoint of a run, study or bench, finished or not. The page needs no "
          "network.\n",
          "prospect report study.h5 --output study.html",
          {},
          execute_report};
}

}  // namespace prospect
