// One self-contained HTML page from a results file, which holds all that is drawn.
#pragma once

#include "store/store.hpp"

namespace prospect {

std::string run_page(const Document& document);
std::string study_page(const Document& document);
std::string scaling_page(const Document& document);

}  // namespace prospect
