#include "numerics/optimise.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <new>

#include "prospect/error.hpp"

namespace prospect {
namespace {

/// The state that NLopt hands to evaluate().
struct SearchState {
  const Objective& objective;
  nlopt_opt optimiser;
  Maximum best;
  /// The exception for the caller. It waits here, because none may pass through NLopt's C code.
  std::exception_ptr pending{};
};

/// Returns the objective's value, or NaN if it throws or an exception is already pending.
double call_objective(SearchState& search, std::span<const double> x, std::span<double> gradient) {
  try {
    if (!search.pending) return search.objective(x, gradient);
  } catch (const Cancelled&) {
    search.pending = std::current_exception();
  } catch (const std::bad_alloc&) {
    search.pending = std::current_exception();
  } catch (const std::exception&) {  // A numerical failure: the objective has no value here.
    return std::nan("");
  } catch (...) {
    search.pending = std::current_exception();
  }
  return std::nan("");
}

/// The objective as NLopt calls it. It records the best point, and stops the search at a value or a
/// slope that is not finite.
double evaluate(unsigned size, const double* x, double* gradient, void* data) {
  SearchState& search = *static_cast<SearchState*>(data);
  const std::span<double> slopes(gradient, gradient != nullptr ? size : 0);
  const double value = call_objective(search, {x, size}, slopes);
  if (!std::isfinite(value) ||
      !std::ranges::all_of(slopes, [](double g) { return std::isfinite(g); })) {
    nlopt_force_stop(search.optimiser);
    std::ranges::fill(slopes, 0);
    return search.best.value;
  }
  if (value > search.best.value) search.best = {{x, x + size}, value, {}};
  return value;
}

/// Runs one of NLopt's algorithms. `configure` sets the options that are particular to it.
Maximum run_nlopt(nlopt_algorithm algorithm, const Objective& objective, std::vector<double> start,
                  const Box& box, int most_evaluations,
                  const std::function<void(nlopt_opt)>& configure) {
  for (std::size_t i = 0; i < start.size(); ++i)
    start[i] = std::clamp(start[i], box.least[i], box.most[i]);
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(algorithm, static_cast<unsigned>(start.size())), nlopt_destroy);
  if (!optimiser) throw std::bad_alloc();
  SearchState search{objective, optimiser.get(), {start, -HUGE_VAL, {}}};
  nlopt_set_max_objective(optimiser.get(), evaluate, &search);
  nlopt_set_lower_bounds(optimiser.get(), box.least.data());
  nlopt_set_upper_bounds(optimiser.get(), box.most.data());
  nlopt_set_maxeval(optimiser.get(), most_evaluations);
  configure(optimiser.get());

  double value = 0;
  const nlopt_result result = nlopt_optimize(optimiser.get(), start.data(), &value);
  if (search.pending) std::rethrow_exception(search.pending);
  if (result == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
  using enum Maximum::End;
  search.best.end = result > 0 || result == NLOPT_ROUNDOFF_LIMITED ? kConverged : kFailed;
  if (result == NLOPT_MAXEVAL_REACHED) search.best.end = kOutOfEvaluations;
  return search.best;
}

}  // namespace

Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations) {
  return run_nlopt(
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
  return run_nlopt(NLOPT_LN_NELDERMEAD, value, std::move(start), box, most_evaluations,
                   [&](nlopt_opt optimiser) {
                     nlopt_set_initial_step1(optimiser, step);
                     nlopt_set_xtol_abs1(optimiser, tolerance);
                   });
}

}  // namespace prospect
