// How many of a pool's positives a search has provably found (Callaghan and Müller-Hansen 2020).
//
// Suppose that m positives are still unread, and that the last n rows read held k. Before those n,
// the pool had unread + n rows with m + k positives. If rows drawn at random would seldom have
// brought as few as k, then m is ruled out, as the search is no poorer than random. The least m
// that some n rules out bounds the recall.
#pragma once

#include <span>

#include "prospect/learner.hpp"

namespace prospect {

/// Returns the chance of at most `most` marked items in `draws` draws without replacement from a
/// `population` that has `marked` of them.
double hypergeometric_cdf(std::int64_t most, std::int64_t draws, std::int64_t marked,
                          std::int64_t population);

/// Returns the recall of the class `sought`, in a pool with `unread` rows left. The first
/// `unordered` labels count as found, and the rest must be in the order of reading. A row counts
/// once: at its first positive label if it has one, and else at its first. Throws InputError unless
/// the confidence is from 1/2 to under 1.
Recall establish_recall(std::span<const Label> labels, std::int64_t unordered, std::int64_t sought,
                        std::int64_t unread, double confidence);

/// Throws InputError unless the confidence is from 1/2 to under 1.
void require_confidence(double confidence);

}  // namespace prospect
