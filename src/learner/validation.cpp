#include "learner/validation.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

}  // namespace

CostMatrix costs_of(const Problem& problem, const Costs& of_two) {
  const Index classes = problem.classes;
  if (classes < 2)
    throw InputError(fmt::format("the problem has {} classes; give 2 or more", classes));
  kClassLimit.check(classes, "the problem");
  of_two.validate();
  CostMatrix costs = classes == 2 ? CostMatrix::of(of_two) : CostMatrix::zero_one(classes);
  if (!problem.costs.empty()) {
    if (std::ssize(problem.costs) != classes * classes) {
      throw InputError(fmt::format("the problem has {} costs; {} classes need {}, row by row",
                                   problem.costs.size(), classes, classes * classes));
    }
    costs.values = Eigen::Map<const Matrix>(problem.costs.data(), classes, classes);
    costs.validate();
  }
  const bool given = of_two.false_positive != 1 || of_two.false_negative != 1;
  if (!given || (classes == 2 && costs.values == CostMatrix::of(of_two).values)) return costs;
  throw InputError(
      "--cost-fp and --cost-fn are for two classes with no other costs; give all the costs in the "
      "problem's matrix");
}

bool uses_shared_model(const ModelOptions& model, Index classes, const StrategyTraits& strategy) {
  if (classes == 2 || model.multiclass == Multiclass::kOneVsRest) return false;
  const bool possible =
      !strategy.needs_two_classes && !model.relevance && model.mean.value_or(0) == 0;
  if (model.multiclass == Multiclass::kAuto)
    return possible && model.length_scale.empty() && !model.signal_variance;
  if (possible) return true;
  throw InputError(
      "--multiclass shared has no --mean, --relevance, --update, --loss, --local or --about; leave "
      "those out, or give --multiclass one-vs-rest");
}

void check_numbers(const Problem& problem, const Options& options, const StrategyTraits& strategy) {
  if (!problem.numbers) {
    require(options.goal != GoalKind::kRegress, "--goal regress needs answers that are numbers");
    require(!options.model.noise_variance,
            "--noise-variance is for answers that are numbers; give --threshold or --goal regress");
    require(problem.weights.empty(),
            "weights are for answers that are numbers; give --threshold or --goal regress");
    return;
  }
  const std::optional<double>& threshold = problem.numbers->threshold;
  require(threshold ? std::abs(*threshold) < 1e100 : options.goal == GoalKind::kRegress,
          "numeric answers need a --threshold between -1e100 and 1e100, or --goal regress");
  require(problem.classes == 2, "a threshold gives two classes, but the problem has more");
  require(std::holds_alternative<PoolSpace>(problem.space) ||
              std::holds_alternative<BoxSpace>(problem.space),
          "only a pool or a box can have numeric answers");
  require(strategy.reads_values && !options.model.relevance,
          "the numbers themselves suit only the strategies expected-cost, uncertainty and random, "
          "without --update, --loss, --local or --relevance; leave those out, or give "
          "--learn-from classes");
}

Index sought_class(const Problem& problem, const Options& options) {
  const Index sought = options.positive_class.value_or(1);
  require(sought >= 0 && sought < problem.classes, "the positive class is none of the classes");
  require(sought == 1 || !problem.numbers,
          "with a threshold the positive class is 1; choose its side instead");
  if (options.goal != GoalKind::kFind) return sought;
  require(options.positive_class || problem.classes == 2,
          "there are more than two classes; name the one to find with --positive");
  require(std::holds_alternative<BoxSpace>(problem.space) ||
              (std::holds_alternative<PoolSpace>(problem.space) && problem.targets.values.empty()),
          "--goal find searches the rows of a pool, with no --targets, or the points of a box");
  return sought;
}

}  // namespace prospect
