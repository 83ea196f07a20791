// The module prospect._native. Users call the Python package around it.
#include <regex>

#include "native/binding.hpp"
#include "prospect/version.hpp"
#include "store/layout.hpp"

namespace prospect::python {
namespace {

/// Returns the message with Python's keywords in place of the program's flags, and with "X, row 3"
/// in place of "X:3", as a table in memory has no lines.
std::string in_python_terms(const InputError& error) {
  static const std::vector<std::pair<std::regex, const char*>> kRewrites = {
      {std::regex(R"(`(\w+)` (regress|find|classify|values|classes|below|none|refuse|shared)\b)"),
       R"($1="$2")"},
      {std::regex(R"(\b(X|targets|test|bounds|cost_matrix|folds):(\d+))"), "$1, row $2"},
      {std::regex("^(X has .*, but )X has"), "$1the pool has"}};
  std::string text = error.message([](std::string_view flag) {
    std::string keyword(flag == "labels" ? "y" : flag);
    std::ranges::replace(keyword, '-', '_');
    return '`' + keyword + '`';
  });
  for (const auto& [from, to] : kRewrites) text = std::regex_replace(text, from, to);
  return text;
}

/// Returns the options of a command, each with how its value is shown: "" for a flag.
std::map<std::string, std::string> options_of(const std::string& command) {
  std::map<std::string, std::string> options;
  for (const OptionGroup& group :
       (command == "study" ? study_command() : suggest_command()).options) {
    for (const Option& option : group.options) options[option.name] = option.value;
  }
  return options;
}

void bind_monitor(nb::module_& module) {
  module.def("make_monitor", [](int threads) { return std::make_shared<CallMonitor>(threads); });
  nb::class_<CallMonitor>(module, "CallMonitor")
      .def("start", &CallMonitor::start)
      .def("cancel", &CallMonitor::cancel)
      .def("line", &CallMonitor::line)
      .def("take_notes", [](CallMonitor& monitor) {
        Texts notes = monitor.take_notes();
        for (std::string& note : notes) note = in_python_terms(InputError(note));
        return notes;
      });
}

/// Raises an InputError in Python as a ValueError.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, in_python_terms(error).c_str());
  }
}

}  // namespace
}  // namespace prospect::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own.
  using namespace prospect::python;
  nb::set_leak_warnings(false);  // Other modules, such as pandas, keep objects alive at exit.
  nb::register_exception_translator(&translate);
  module.attr("version") = prospect::version();
  module.def("options_of", &options_of);
  bind_monitor(module);
  bind_requests(module);
  bind_campaign(module);
  bind_model(module);
  bind_study(module);
}
