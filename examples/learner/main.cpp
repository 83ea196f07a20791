// Learns which points of a square lie within a circle, from 40 labels that it chooses itself.
#include <iostream>
#include <prospect/learner.hpp>

namespace {

/// This stands for the expensive thing: an assay, a simulation or a person.
int oracle(double x, double y) { return x * x + y * y < 0.5 ? 1 : 0; }

}  // namespace

int main() {
  std::vector<double> pool;  // A grid of 21 x 21 points, row by row.
  for (int i = -10; i <= 10; ++i) {
    for (int j = -10; j <= 10; ++j) pool.insert(pool.end(), {i / 10.0, j / 10.0});
  }

  prospect::Learner learner({prospect::PoolSpace{{pool, 2}}});
  for (int round = 0; round < 10; ++round) {
    std::vector<prospect::Answer> answers;
    for (const prospect::Pick& pick : learner.ask(4)) {
      const auto row = pick.query.rows[0];
      answers.push_back({pick.query, oracle(pool[2 * row], pool[2 * row + 1])});
    }
    learner.tell(answers);
  }

  const std::vector<double> fresh = {0.15, -0.25, 0.85, 0.75};
  const prospect::Predictions at = learner.model().predict({fresh, 2});
  std::cout << "inside: " << at.decisions[0] << ", outside: " << at.decisions[1] << '\n';
}
