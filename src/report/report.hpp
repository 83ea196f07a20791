// One self-contained HTML page from a results file, which holds all that is drawn.
#pragma once

#include "report/html.hpp"
#include "run/history.hpp"
#include "store/store.hpp"

namespace prospect {

std::string run_page(const Document& document);
std::string study_page(const Document& document);
std::string scaling_page(const Document& document);

/// For a suggestion, a run or a study.
std::string density_page(const Document& document);

/// One figure after each label; nothing if it is never known.
Markup history_chart(const History& history, double Entry::*figure, const std::string& title,
                     std::string_view caption);

/// An entry for each class's symbol.
Markup class_legend(const Texts& classes);

/// The classifier of a run with --anywhere, in planes of two parameters.
Markup slices_section(const Document& document);

}  // namespace prospect
