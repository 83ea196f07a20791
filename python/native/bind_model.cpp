// The bindings of SavedModel. A model never changes, and each call has a Runtime of its own, so
// threads may share a model.
#include "cli/evaluation.hpp"
#include "cli/model_source.hpp"
#include "native/binding.hpp"

namespace prospect::python {
namespace {

/// Returns a copy of the model that works on the monitor's threads, and reports to it.
SavedModel on_runtime(SavedModel model, CallMonitor& monitor) {
  model.fitted.runtime = monitor.runtime();
  return model;
}

nb::dict predict_request(const SavedModel& model, const Request& request, CallMonitor& monitor) {
  return to_dict(as_command(request, monitor, [&](const Context& context) {
    const Notes notes = context.console.notes();
    Table table = read_table_like(request.operand, model.pool,
                                  columns_for_model(model, context.arguments), notes);
    return predict_table(on_runtime(model, monitor), table, notes);
  }));
}

/// Returns the metrics as CSV, the confusion table and the sums for a calibration plot.
nb::tuple evaluate_request(const SavedModel& model, const Request& request, CallMonitor& monitor) {
  CsvWriter csv;
  const Audit audit = as_command(request, monitor, [&](const Context& context) {
    Audit measured = audit_table(context, on_runtime(model, monitor), request.operand,
                                 context.arguments.text("labels"));
    write_metrics(context.arguments, model, measured, csv);
    return measured;
  });
  const auto array = [](const Matrix& table) {
    return to_numpy(std::vector(table.data(), table.data() + table.size()), table.cols());
  };
  return nb::make_tuple(csv.take(), array(audit.confusion), array(audit.calibration));
}

void save_model(SavedModel model, const std::string& path, const std::string& keywords) {
  if (model.fitted.examples().size() == 0)
    throw InputError("a model needs some labels before it can be saved");
  if (model.fitted.covariances().at(0).second->of_pairs)
    throw InputError("a model of pairs cannot be saved on its own; save its learner");
  model.options[layout::kPythonKeywords] = keywords;
  check_writable(path);
  model.write(path);
}

}  // namespace

nb::dict to_dict(Predictions predictions) {
  nb::dict arrays;
  arrays["probabilities"] = to_numpy(std::move(predictions.probabilities), predictions.classes);
  arrays["decisions"] = to_numpy(std::move(predictions.decisions));
  arrays["latent_mean"] = to_numpy(std::move(predictions.latent_mean));
  arrays["latent_variance"] = to_numpy(std::move(predictions.latent_variance));
  arrays["value"] = to_numpy(std::move(predictions.value));
  arrays["value_sd"] = to_numpy(std::move(predictions.value_sd));
  return arrays;
}

void bind_model(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> no_gil;
  module.def(
      "read_model",
      [](const std::string& path, CallMonitor& monitor) {
        SavedModel model = SavedModel::read(path, monitor.runtime());
        model.options[layout::kPythonKeywords] =
            Document::read(path).get_or(layout::kPythonKeywords, "{}");
        return model;
      },
      no_gil);

  nb::class_<SavedModel>(module, "Model")
      .def("predict", &predict_request)
      .def("evaluate", &evaluate_request)
      .def("save", &save_model, no_gil)
      .def("relevance",
           [](const SavedModel& self) { return Model(share(self.fitted)).relevance(); })
      .def_prop_ro("keywords",
                   [](const SavedModel& self) { return self.options.at(layout::kPythonKeywords); })
      .def_prop_ro("classes", [](const SavedModel& self) { return self.classes.names; })
      .def_prop_ro("features", [](const SavedModel& self) { return self.pool.feature_names(); })
      .def_prop_ro("reads_numbers", [](const SavedModel& self) { return self.numbers.has_value(); })
      .def_prop_ro("has_classes", &SavedModel::has_classes);
}

}  // namespace prospect::python
