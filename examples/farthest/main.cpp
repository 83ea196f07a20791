// prospect with one more strategy: the row farthest from every labelled or waiting one.
//
//   mpirun -np 2 farthest study ripley --strategies farthest,expected-cost
#include <algorithm>
#include <limits>
#include <prospect/program.hpp>
#include <prospect/strategy.hpp>

namespace {

class Farthest : public prospect::Strategy {
 public:
  [[nodiscard]] std::vector<double> score(const prospect::Situation& at) const override {
    std::vector<double> scores;
    for (const std::int64_t row : at.candidates) {
      double nearest = std::numeric_limits<double>::max();
      for (const auto taken : {at.labelled, at.waiting}) {
        for (const std::int64_t other : taken)
          nearest = std::min(nearest, distance(at, row, other));
      }
      scores.push_back(nearest);
    }
    return scores;
  }

 private:
  static double distance(const prospect::Situation& at, std::int64_t a, std::int64_t b) {
    double squared = 0;
    for (std::int64_t i = 0; i < at.feature_count; ++i) {
      const double gap =
          at.features[a * at.feature_count + i] - at.features[b * at.feature_count + i];
      squared += gap * gap;
    }
    return squared;
  }
};

}  // namespace

int main(int argc, char** argv) {
  prospect::register_strategy(
      {"farthest", "the row farthest from those taken",
       [](const auto& /*settings*/) { return std::make_unique<Farthest>(); }});
  return prospect::run_program(argc, argv);
}
