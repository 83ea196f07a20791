#include "store/snapshot.hpp"

#include <fmt/core.h>

#include "base/option_values.hpp"
#include "store/matrices.hpp"

namespace prospect {
namespace {

std::string group_of(Index classes, Index positive) {
  return classes == 2 ? "model/" : fmt::format("model/class-{}/", positive);
}

void store_component(const Component& component, const std::string& group, Document& document) {
  const auto list = [](const auto& values) {
    return std::vector(values.data(), values.data() + values.size());
  };
  const Prior& prior = component.posterior.prior;
  document.set(group + "weight", component.weight);
  document.set(group + "kernel", name_of(prior.kernel));
  document.set(group + "signal_variance", prior.signal_variance);
  document.set(group + "mean", prior.mean);
  document.set(group + "offset_variance", prior.offset_variance);
  document.set(group + "length_scale", Array<double>{list(prior.length_scale)});
  document.set(group + "axes",
               Array<double>{list(prior.axes), prior.axes.rows(), prior.length_scale.size()});
  document.set(group + "site_tau", Array<double>{list(component.posterior.sites.tau)});
  document.set(group + "site_nu", Array<double>{list(component.posterior.sites.nu)});
}

Component load_component(const Document& document, const std::string& group, const Labelled& data) {
  const auto number = [&](const char* name) { return document.get<double>(group + name); };
  const auto list = [&](const char* name, Index size) -> Vector {
    return Eigen::Map<const Vector>(document.array<double>(group + name, size).values.data(), size);
  };
  const Index features = document.get<Array<double>>(group + "length_scale").rows;
  document.require(data.inputs.cols() == features || data.inputs.cols() == 2 * features, group);
  const auto& axes = document.matrix<double>(group + "axes", features);
  const Prior prior{
      list("length_scale", features),
      number("signal_variance"),
      number("mean"),
      number("offset_variance"),
      one_of<Kernel>("kernel", document.get<std::string>(group + "kernel"), kKernelNames),
      Eigen::Map<const Matrix>(axes.values.data(), axes.rows, features)};
  return {number("weight"),
          from_sites(prior, data, {list("site_tau", data.size()), list("site_nu", data.size())})};
}

}  // namespace

void store_model(const Learner& learner, bool with_points, Document& document) {
  if (with_points) document.set("model/points", to_array(learner.pool()));
  Array<Index> labels{{}, std::ssize(learner.labels()), 2};
  for (const auto& [row, value] : learner.labels())
    labels.values.insert(labels.values.end(), {row, value});
  document.set("model/labels", labels);

  const Models models = learner.models();
  for (Index k = 0; k < std::ssize(models); ++k) {
    const std::string group = group_of(learner.costs().classes(), k);
    document.set(group + "components", std::ssize(*models[k]));
    for (std::size_t i = 0; i < models[k]->size(); ++i)
      store_component((*models[k])[i], fmt::format("{}{}/", group, i), document);
  }
}

void load_model(const Document& document, Learner& learner) {
  if (document.has("model/points"))
    learner.add_rows(to_matrix(document.matrix<double>("model/points", learner.pool().cols())));
  const Index classes = std::ssize(document.get<Texts>("classes"));
  const auto& stored = document.matrix<Index>("model/labels", 2);
  std::vector<Label> labels;
  for (Index i = 0; i < stored.rows; ++i) {
    const auto [row, value] = labels.emplace_back(Label{stored.row(i)[0], stored.row(i)[1]});
    document.require(row >= 0 && row < learner.pool().rows() && value >= 0 && value < classes,
                     "model/labels");
  }
  if (classes < learner.costs().classes()) return learner.observe(labels);

  const Examples examples = Examples::of(learner.pool(), labels);
  Models models;
  for (const Index positive : positives_of(classes)) {
    const std::string group = group_of(classes, positive);
    Mixture model;
    for (Index i = 0; i < document.get<Index>(group + "components"); ++i) {
      model.push_back(load_component(document, fmt::format("{}{}/", group, i),
                                     examples.against_rest(positive)));
    }
    document.require(!model.empty(), group + "components");
    models.push_back(share(std::move(model)));
  }
  learner.restore(std::move(labels), models);
}

}  // namespace prospect
