#include "core/optimise.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace prospect {
namespace {

struct Search {
  const Objective& objective;
  nlopt_opt optimiser;
  Maximum best;
};

double evaluate(unsigned size, const double* x, double* gradient, void* data) {
  Search& search = *static_cast<Search*>(data);
  const double value = [&] {
    try {
      return search.objective({x, size}, {gradient, size});
    } catch (const std::exception&) {
      return std::nan(
          "");  // No exception may pass through NLopt; the end says that the search failed.
    }
  }();
  if (!std::isfinite(value) ||
      !std::all_of(gradient, gradient + size, [](double g) { return std::isfinite(g); })) {
    nlopt_force_stop(search.optimiser);
    std::fill_n(gradient, size, 0);
    return search.best.value;
  }
  if (value > search.best.value) search.best = {{x, x + size}, value, {}};
  return value;
}

}  // namespace

Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations) {
  for (std::size_t i = 0; i < start.size(); ++i)
    start[i] = std::clamp(start[i], box.least[i], box.most[i]);
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(start.size())), nlopt_destroy);
  if (!optimiser) throw std::bad_alloc();
  Search search{objective, optimiser.get(), {start, -HUGE_VAL, {}}};
  nlopt_set_max_objective(optimiser.get(), evaluate, &search);
  nlopt_set_lower_bounds(optimiser.get(), box.least.data());
  nlopt_set_upper_bounds(optimiser.get(), box.most.data());
  nlopt_set_ftol_abs(optimiser.get(), tolerance);
  nlopt_set_maxeval(optimiser.get(), most_evaluations);
  nlopt_set_vector_storage(optimiser.get(), 30);  // The default clears 10 MB for each search.

  double value = 0;
  const nlopt_result result = nlopt_optimize(optimiser.get(), start.data(), &value);
  using enum Maximum::End;
  search.best.end = result > 0 || result == NLOPT_ROUNDOFF_LIMITED ? kConverged : kFailed;
  if (result == NLOPT_MAXEVAL_REACHED) search.best.end = kOutOfEvaluations;
  return search.best;
}

}  // namespace prospect
