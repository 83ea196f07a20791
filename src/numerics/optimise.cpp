#include "numerics/optimise.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "prospect/error.hpp"

namespace prospect {
namespace {

struct Climb {
  const Objective& objective;
  nlopt_opt optimiser;
  Maximum best;
  bool cancelled = false;
};

double evaluate(unsigned size, const double* x, double* gradient, void* data) {
  Climb& search = *static_cast<Climb*>(data);
  const std::span<double> slopes(gradient, gradient != nullptr ? size : 0);
  const double value = [&] {
    try {
      return search.objective({x, size}, slopes);
    } catch (const Cancelled&) {  // No exception may pass through NLopt.
      search.cancelled = true;
    } catch (const std::exception&) {  // The end will say that the search failed.
    }
    return std::nan("");
  }();
  if (!std::isfinite(value) ||
      !std::ranges::all_of(slopes, [](double g) { return std::isfinite(g); })) {
    nlopt_force_stop(search.optimiser);
    std::ranges::fill(slopes, 0);
    return search.best.value;
  }
  if (value > search.best.value) search.best = {{x, x + size}, value, {}};
  return value;
}

Maximum climb(nlopt_algorithm algorithm, const Objective& objective, std::vector<double> start,
              const Box& box, int most_evaluations,
              const std::function<void(nlopt_opt)>& configure) {
  for (std::size_t i = 0; i < start.size(); ++i)
    start[i] = std::clamp(start[i], box.least[i], box.most[i]);
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(algorithm, static_cast<unsigned>(start.size())), nlopt_destroy);
  if (!optimiser) throw std::bad_alloc();
  Climb search{objective, optimiser.get(), {start, -HUGE_VAL, {}}};
  nlopt_set_max_objective(optimiser.get(), evaluate, &search);
  nlopt_set_lower_bounds(optimiser.get(), box.least.data());
  nlopt_set_upper_bounds(optimiser.get(), box.most.data());

  nlopt_set_maxeval(optimiser.get(), most_evaluations);
  configure(optimiser.get());

  double value = 0;
  const nlopt_result result = nlopt_optimize(optimiser.get(), start.data(), &value);
  if (search.cancelled) throw Cancelled();
  using enum Maximum::End;
  search.best.end = result > 0 || result == NLOPT_ROUNDOFF_LIMITED ? kConverged : kFailed;
  if (result == NLOPT_MAXEVAL_REACHED) search.best.end = kOutOfEvaluations;
  return search.best;
}

}  // namespace

Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations) {
  return climb(
      NLOPT_LD_LBFGS, objective, std::move(start), box, most_evaluations, [&](nlopt_opt optimiser) {
        nlopt_set_ftol_abs(optimiser, tolerance);
        nlopt_set_vector_storage(optimiser, 30);  // The default clears 10 MB for each search.
      });
}

Maximum maximise_without_gradient(const std::function<double(std::span<const double>)>& objective,
                                  std::vector<double> start, const Box& box, double step,
                                  double tolerance, int most_evaluations) {
  const auto value = [&](std::span<const double> x, std::span<double> /*gradient*/) {
    return objective(x);
  };
  return climb(NLOPT_LN_NELDERMEAD, value, std::move(start), box, most_evaluations,
               [&](nlopt_opt optimiser) {
                 nlopt_set_initial_step1(optimiser, step);
                 nlopt_set_xtol_abs1(optimiser, tolerance);
               });
}

}  // namespace prospect
