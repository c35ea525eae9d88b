#pragma once

#include "harness/importers/quake/budget.hpp"
#include "harness/importers/quake/solid.hpp"

namespace snag::quake {

/// Fills in Facet::shown: each facet that is seen, less what is buried in another solid of its
/// model and less what coincides with a facet that outranks it.
void cut_away_hidden(std::vector<Solid>& solids, Budget& budget);

}  // namespace snag::quake
