#include "checks/catalogue.hpp"

namespace snag {

Check sky_check();
Check edging_check();
Check strip_over_floor_check();
Check unlisted_part_check();
Check poke_through_check();
Check shader_cost_check();
Check z_fighting_check();
Check floating_check();
Check collision_check();
Check reach_check();
Check stuck_check();
Check escape_check();
Check marker_check();
Check lip_check();
Check framing_check();
Check blank_material_check();
Check grain_check();
Check reference_check();
Check sign_placement_check();
Check label_fit_check();
Check lettering_check();
Check budget_check();
Check hollow_check();
Check overlap_check();
Check stretch_check();
Check stray_check();

const std::vector<Check>& catalogue() {
  static const std::vector<Check> checks{
      sky_check(),
      edging_check(),
      strip_over_floor_check(),
      unlisted_part_check(),
      poke_through_check(),
      shader_cost_check(),
      z_fighting_check(),
      floating_check(),
      collision_check(),
      reach_check(),
      stuck_check(),
      escape_check(),
      marker_check(),
      lip_check(),
      framing_check(),
      blank_material_check(),
      grain_check(),
      reference_check(),
      sign_placement_check(),
      label_fit_check(),
      lettering_check(),
      budget_check(),
      hollow_check(),
      overlap_check(),
      stretch_check(),
      stray_check(),
  };
  return checks;
}

}  // namespace snag
