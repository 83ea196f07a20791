#pragma once

#include <Eigen/Core>

#include "core/basics.hpp"

namespace prospect {

using Vector = Eigen::VectorXd;
/// Row-major, so that the features of one table row are contiguous.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace prospect
