#include "model/predict.hpp"

#include "base/limits.hpp"
#include "model/row_set.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

struct PredictJob {
  static constexpr std::string_view kName = "predicting";

  Shared<Mixture> model;
  SharedMatrix table;
  EarlierMoments earlier;

  void fields(auto& archive) { archive(model, table, earlier); }

  /// A large table gets larger tasks, which spares the master three in four of its messages.
  [[nodiscard]] Index rows_each() const {
    return (table->rows() > 250'000 ? 4 : 1) * RowSet::kPanel;
  }

  [[nodiscard]] Marginals run(Index task) const {
    const FlushSubnormals flush;
    const Index first = task * rows_each();
    return marginals(*model, *table,
                     consecutive(std::min(rows_each(), table->rows() - first), first), earlier);
  }
};

}  // namespace

Marginals predict(Shared<Mixture> model, const SharedMatrix& table, Dispatcher& dispatcher,
                  const EarlierMoments& earlier) {
  const Index rows = table->rows();
  require_memory(static_cast<double>(rows * (4 + mean_of(std::ssize(*model)))) * sizeof(double),
                 "predicting every row");
  Marginals all{Vector(rows), Vector(rows), Vector(rows), Vector(rows), {}};
  Matrix moments(rows, mean_of(std::ssize(*model)));
  const PredictJob job{std::move(model), table, earlier};
  const auto place = [&](Index task, const Marginals& part) {
    const Index first = task * job.rows_each();
    for (const auto figure :
         {&Marginals::p, &Marginals::not_p, &Marginals::mean, &Marginals::variance}) {
      (all.*figure).segment(first, part.p.size()) = part.*figure;
    }
    moments.middleRows(first, part.p.size()) = *part.moments;
  };
  dispatcher.each(job, divide_up(rows, job.rows_each()), place);
  all.moments = dispatcher.publish(std::move(moments));
  return all;
}

}  // namespace prospect
