// The space of a stream. Its rows cannot be asked for, but only accepted as they arrive, which
// StreamSelector decides.
#include "space/points.hpp"

namespace prospect {
namespace {

class StreamRows : public PointSpace {
 public:
  using PointSpace::PointSpace;

  [[nodiscard]] double size() const override { return HUGE_VAL; }

  [[nodiscard]] std::vector<Pick> choose(const AskRequest& /*request*/) const override {
    throw InputError("a stream has no rows to choose from; give them to offer() as they come");
  }
};

}  // namespace

ScaledProblem set_up(StreamSpace stream, const SetUpRequest& request) {
  if (stream.length > 0 ? stream.budget < 0 : !(stream.rate > 0 && stream.rate <= 1))
    throw InputError("a stream needs a --rate above 0 and up to 1, or a --length and a --budget");
  const Index columns = stream.sample.columns;
  ScaledProblem problem = scale_sample(std::move(stream.sample), request);
  problem.kind = ScaledProblem::Kind::kStream;
  problem.space = std::make_shared<StreamRows>(columns);
  return problem;
}

}  // namespace prospect
