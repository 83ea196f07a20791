#include "report/report.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void execute_report(const Context& context) {
  check_destination(context.arguments, "output");
  const std::string& path = context.arguments.operand("results file");
  const Document document = Document::read(path);
  if (document.kind() != "run" && document.kind() != "study") {
    throw InputError(fmt::format("{} holds a {}; give the --checkpoint of a run or a study",
                                 printable(path), quote(document.kind())));
  }
  deliver(context.arguments, document.kind() == "run" ? run_page(document) : study_page(document));
}

}  // namespace

Command report_command() {
  return {
      "report",
      "F.h5 --output F.html",
      "draw a run or a study as one web page",
      "F.h5 is the checkpoint of a run or a study, finished or not. The page needs no network.\n",
      "prospect report study.h5 --output study.html",
      {},
      execute_report};
}

}  // namespace prospect
