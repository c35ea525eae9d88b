#pragma once

// What page/page.html is filled in with, for one scene.

#include <kainjow/mustache.hpp>

#include "harness/results/results.hpp"

namespace snag::html {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

/// Empty text is false, so that a section can test for it.
[[nodiscard]] Data text(const std::string& value);

/// Anchors come from names and ids alone, so a link holds from one run to the next.
[[nodiscard]] std::string anchor_of(const SceneResult& scene);
[[nodiscard]] std::string anchor_of(const SceneResult& scene, const Finding& finding);

/// The word on a finding's badge, which is also the class that colours it.
[[nodiscard]] std::string tone_of(const Results& results, const CheckResult& check,
                                  const Finding& finding);

[[nodiscard]] Object scene_data(const Results& results, const SceneResult& scene, bool open);

}  // namespace snag::html
