// A report is one self-contained HTML page. The results file holds all that is drawn.
#pragma once

#include "goal/audit.hpp"
#include "report/html.hpp"
#include "run/history.hpp"
#include "store/store.hpp"

namespace prospect {

/// Each returns the page of a file of that kind. A run may be on a pool, a box, pairs or a stream.
std::string run_page(const Document& document);
std::string study_page(const Document& document);
std::string scaling_page(const Document& document);

/// Returns the page of a density suggestion, a density run or a density study.
std::string density_page(const Document& document);

/// Returns a table of the options, fingerprints and versions that a file records.
Markup settings_section(const Document& document);

/// Returns a chart of one figure after each label, or nothing if that figure is never known.
Markup history_chart(const History& history, double Entry::*figure, const std::string& title,
                     std::string_view caption);

/// Returns the latest share of positives in words, and charts of it, of the answers and of the
/// calls' times. It is empty unless the run has learned from numbers.
Markup numbers_section(const Document& document, const History& history);

/// Returns a calibration plot, a confusion table and a table of the metrics.
Markup audit_section(const Audit& audit, const Texts& classes, const CostMatrix& costs,
                     double confidence);

/// Draws the classifier of a run with --anywhere, in planes of two parameters.
Markup slices_section(const Document& document);

}  // namespace prospect
