// Studies, and the strategy that calls a Python function.
#include "cli/study.hpp"
#include "cli/study_tables.hpp"
#include "native/binding.hpp"
#include "prospect/strategy.hpp"

namespace prospect::python {
namespace {

/// A strategy that calls a Python function through prospect._strategies.score(). It knows the
/// function only by name, so it holds no Python object and any thread may destroy it.
class CallableStrategy : public Strategy {
 public:
  explicit CallableStrategy(std::string name) : name_(std::move(name)) {}

  // The arrays are copies, as the function may keep them.
  [[nodiscard]] std::vector<double> score(const Situation& at) const override {
    const nb::gil_scoped_acquire held;
    const auto copy = [](const auto& values, std::optional<Index> columns = {}) {
      return to_numpy(std::vector(values.begin(), values.end()), columns);
    };
    const nb::object scores =
        nb::module_::import_("prospect._strategies")
            .attr("score")(name_, copy(at.features, at.feature_count), copy(at.labelled),
                           copy(at.labels), copy(at.waiting), copy(at.candidates), copy(at.p),
                           copy(at.latent_mean), copy(at.latent_variance), at.costs.threshold(),
                           at.seed);
    // _strategies.cause_of() matches this message, to raise the function's own exception.
    if (scores.is_none()) throw std::runtime_error("a Python strategy failed: " + name_);
    return nb::cast<std::vector<double>>(scores);
  }

 private:
  std::string name_;
};

/// Returns the summary, the curves and each run's curves, as the program writes them.
Texts study_tables(const Request& request, CallMonitor& monitor) {
  return as_command(request, monitor, [](const Context& context) {
    const StudyResults results = make_study(context);
    std::array<CsvWriter, 3> tables;
    write_summary(results, context.arguments.number("target-accuracy"), tables[0]);
    write_curves(results, tables[1]);
    write_run_curves(results, tables[2]);
    return Texts{tables[0].take(), tables[1].take(), tables[2].take()};
  });
}

}  // namespace

void bind_study(nb::module_& module) {
  register_strategy({"python",
                     "a Python function",
                     [](const StrategySettings& settings) {
                       return std::make_unique<CallableStrategy>(settings.at("function"));
                     },
                     {{"function", "", "the name under which it is known"}}});
  module.def("study", &study_tables);
}

}  // namespace prospect::python
