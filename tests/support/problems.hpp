// Seeded random problems, and the reference cases.
#pragma once

#include <functional>

#include "lookahead/problem.hpp"
#include "strategy/choose.hpp"

namespace prospect::test {

struct Shape {
  Index unlabelled = 60;
  Index labelled = 10;
  Index features = 3;
  double signal_variance = 8;
  double length = 1.5;
  Index components = 1;
  std::uint64_t seed = 1;
  Kernel kernel = Kernel::kSquaredExponential;
};

/// Normal features under a noisy curved boundary. The labelled rows come first.
Step random_step(const Shape& shape, const Costs& costs = {});

/// The same model on other rows.
Step with_pool(Step step, Matrix pool);

/// Every unlabelled row as a candidate and a target.
Outlook outlook_of(const Step& step, Update update = Update::kJoint, Loss loss = Loss::kCost);

/// Runs `check` once with each instruction set that this CPU has.
void on_every_instruction_set(const std::function<void()>& check);

double largest_gap(const Matrix& a, const Matrix& b);

/// The folders of the GPML cases: those in the tree, and any under $PROSPECT_GPML_CASES.
std::vector<std::string> gpml_cases();

/// The `key = value` lines of a case's model.txt.
std::map<std::string, std::string> gpml_model(const std::string& folder);

}  // namespace prospect::test
