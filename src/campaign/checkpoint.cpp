#include "campaign/checkpoint.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "campaign/history.hpp"
#include "core/text.hpp"
#include "core/values.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

constexpr std::string_view kOptions = "options/";
constexpr std::string_view kPool = "pool/";

/// Differs from one version of a file to the next, as each is a new file. Empty if there is none.
std::string stamp_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? fmt::format("{} {}", status.st_ino, status.st_size)
                                          : "";
}

std::string text_of(const std::optional<double>& value) {
  return value ? fmt::format("{}", *value) : "";
}

[[noreturn]] void refuse_difference(const std::string& path, const std::string& name,
                                    const std::string& stored, const std::string& given) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "unset" : quote(value);
  };
  throw InputError(
      name.starts_with(kOptions)
          ? fmt::format(
                "{} was made with --{} {}, but it is now {}; go back to that value, or give "
                "another --checkpoint",
                printable(path), name.substr(kOptions.size()), shown(stored), shown(given))
          : fmt::format("{} was made from a table with other {} ({}; now {}); give that table and "
                        "the same column options, or another --checkpoint",
                        printable(path), name.substr(kPool.size()), shown(stored), shown(given)));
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
  const Index features = data.inputs.cols();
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

Identity identify(const Options& options) {
  const ModelOptions& model = options.model;
  return {{"options/scale", model.standardise ? "standard" : "none"},
          {"options/length-scale", fmt::format("{}", fmt::join(model.length_scale, ","))},
          {"options/signal-variance", text_of(model.signal_variance)},
          {"options/mean", text_of(model.mean == 0.0 ? std::nullopt : model.mean)},
          {"options/kernel", name_of(model.kernel)},
          {"options/pca", model.pca > 0 ? std::to_string(model.pca) : ""},
          {"options/cost-fp", text_of(options.costs.false_positive)},
          {"options/cost-fn", text_of(options.costs.false_negative)},
          {"options/batch", std::to_string(options.batch)},
          {"options/seed", std::to_string(options.seed)}};
}

void check_identity(const Document& document, const std::string& path, const Identity& identity) {
  for (const auto& [name, given] : identity) {
    const std::string stored = document.has(name) ? document.get<std::string>(name) : "";
    if (stored != given) refuse_difference(path, name, stored, given);
  }
}

Document read_checkpoint(const std::string& path) {
  try {
    return Document::read(path);
  } catch (const Document::Damaged& error) {
    const std::string previous = previous_of(path);
    try {
      Document::read(previous);
    } catch (const InputError&) {
      throw InputError(error.what());
    }
    throw InputError(
        fmt::format("{} is damaged, and was left as it is. The checkpoint before it, {}, is whole; "
                    "copy that over it to go on",
                    printable(path), printable(previous)));
  }
}

Identity identity_of(const Document& document) {
  Identity identity;
  for (const auto& [name, value] : document.values()) {
    if (name.starts_with(kOptions) || name.starts_with(kPool))
      identity[name] = document.get<std::string>(name);
  }
  return identity;
}

Checkpoint::Checkpoint(std::string path, const std::string& kind, const Identity& identity,
                       int ranks)
    : path_(std::move(path)), lock_(path_), blank_(kind), stamp_(stamp_of(path_)) {
  blank_.set("ranks", Index{ranks});
  for (const auto& [name, value] : identity) blank_.set(name, value);

  // An empty file, as mktemp leaves one, holds nothing to lose; unless it once had a version.
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::exists(path_, ignored) ||
      (fs::is_empty(path_, ignored) && !fs::exists(previous_of(path_), ignored)))
    return;
  stored_ = read_checkpoint(path_);
  if (stored_->kind() != kind) {
    throw InputError(fmt::format("{} holds a {}, not a {}; give another --checkpoint",
                                 printable(path_), printable(stored_->kind()), kind));
  }
  Identity both = identity;
  for (const auto& entry : identity_of(*stored_)) both.try_emplace(entry.first);
  if (stored_->has("history/state") &&
      count(load_history(*stored_), Entry::State::kLabelled) == 0) {
    for (const char* name : {"options/threshold", "options/classes"})
      both.erase(name);  // No answer has been read by them yet.
  }
  check_identity(*stored_, path_, both);
}

void Checkpoint::save(const Document& document) {
  if (const std::string now = stamp_of(path_); now != stamp_ && !now.empty()) {
    throw std::runtime_error(fmt::format(
        "another job has written {} since this one did; run one at a time", printable(path_)));
  }
  document.write(path_, true);
  stamp_ = stamp_of(path_);
}

void store_model(const Learner& learner, Document& document) {
  Array<Index> labels{{}, std::ssize(learner.observations()), 2};
  for (const auto& [row, positive] : learner.observations())
    labels.values.insert(labels.values.end(), {row, positive ? 1 : 0});
  document.set("model/labels", labels);

  const Mixture& model = *learner.model();
  document.set("model/components", std::ssize(model));
  for (std::size_t i = 0; i < model.size(); ++i)
    store_component(model[i], fmt::format("model/{}/", i), document);
}

void load_model(const Document& document, const MatrixView& pool, Learner& learner) {
  const auto& labels = document.matrix<Index>("model/labels", 2);
  std::vector<Observation> observations;
  for (Index i = 0; i < labels.rows; ++i) {
    observations.push_back({labels.row(i)[0], labels.row(i)[1] != 0});
    document.require(observations[i].row >= 0 && observations[i].row < pool.rows(), "model/labels");
  }

  Mixture model;
  for (Index i = 0; i < document.get<Index>("model/components"); ++i) {
    model.push_back(
        load_component(document, fmt::format("model/{}/", i), labelled_rows(pool, observations)));
  }
  document.require(!model.empty(), "model/components");
  learner.restore(std::move(observations), std::move(model));
}

}  // namespace prospect
