#include "report/report.hpp"

#include <fmt/core.h>

#include "campaign/anywhere.hpp"
#include "campaign/checkpoint.hpp"
#include "campaign/pair_subject.hpp"
#include "campaign/stream_subject.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void execute_report(const Context& context) {
  check_destination(context.arguments, "output");
  const std::string& path = context.arguments.operand("results file");
  const Document document = read_checkpoint(path);
  const std::map<std::string, std::string (*)(const Document&)> pages = {
      {"run", run_page},
      {AnywhereSubject::kKind, run_page},
      {PairSubject::kKind, run_page},
      {StreamSubject::kKind, run_page},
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
