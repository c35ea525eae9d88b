#pragma once

// What the report's 3D view draws. reports/page/types.d.ts describes the fields.

#include "harness/reference/earlier.hpp"
#include "harness/render/floor_plan.hpp"
#include "harness/render/paint.hpp"

namespace snag {

/// A finding, as the 3D view shows it.
struct Exhibit {
  std::string id;
  Vec3 position{0};
  std::optional<Camera> camera;  ///< That of its close-up, if it has one.
  Paint paint;
  std::vector<Vec3> route;
  std::vector<Vec3> places;  ///< Of the copies that it stands for.
};

/// A script that hands the level to the page, which cannot read any other kind of file from disk.
[[nodiscard]] std::string model_script(const Survey& survey, const FloorPlan& plan,
                                       const std::optional<Earlier>& earlier,
                                       const std::vector<Exhibit>& exhibits);

}  // namespace snag
