#include "report/report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "prospect/error.hpp"
#include "store/checkpoint.hpp"

namespace prospect {
namespace {

std::string page_of(const Document& document, const std::string& path) {
  using enum FileKind;
  switch (document.kind()) {
    case kRun:
    case kBoxRun:
    case kPairRun:
    case kStream:
      return run_page(document);
    case kStudy:
      return study_page(document);
    case kScaling:
      return scaling_page(document);
    case kDensityRun:
    case kDensityStudy:
    case kDensitySuggestion:
      return density_page(document);
    case kTable:
    case kModel:
      break;
  }
  throw InputError(fmt::format("{} holds a {}; give the --checkpoint of a run, a study or a bench",
                               printable(path), quote(name_of(document.kind()))));
}

void execute_report(const Context& context) {
  check_destination(context.arguments, "output");
  const std::string& path = context.arguments.operand("results file");
  write_result(context.arguments, page_of(read_checkpoint(path), path));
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
