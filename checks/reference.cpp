#include "harness/reference/changes.hpp"
#include "harness/render/studio.hpp"
#include "harness/render/tour.hpp"

namespace snag {
namespace {

const std::string hint = "the project has no references; 'snag approve' makes them from a run";

Defect defect_of(const Level& level, const Change& change) {
  Defect defect{.message = change.message,
                .position = transformed(level.space.level_from_file(), change.position),
                .measured = change.measured,
                .unit = change.unit,
                .severity = change.harmless ? Severity::warning : Severity::error,
                .part_names = change.parts,
                .identity = change.message};
  const auto part = change.parts.empty()
                        ? level.parts.end()
                        : std::ranges::find(level.parts, change.parts[0], &Part::name);
  if (part != level.parts.end()) {
    defect.source = part->source;
    defect.bounds = part->mesh.bounds();
  }
  return defect;
}

/// The level's own cameras as they are now, then automatic ones as they were in `earlier`.
std::vector<Record::Shot> shots_for(const Survey& survey, const std::optional<Snapshot>& earlier,
                                    bool all_as_earlier) {
  const Level& level = survey.level();
  const size_t own = std::min(level.cameras.size(), most_own_cameras);
  const bool has_earlier = earlier && !earlier->record.shots.empty();
  if (has_earlier && all_as_earlier) return earlier->record.shots;
  const bool reuse =
      has_earlier && own == static_cast<size_t>(std::ranges::count(earlier->record.shots, false,
                                                                   &Record::Shot::automatic));
  std::vector<Record::Shot> shots = reuse ? earlier->record.shots : std::vector<Record::Shot>();
  const auto cameras = reuse ? std::vector(level.cameras.begin(),
                                           level.cameras.begin() + static_cast<std::ptrdiff_t>(own))
                             : tour_of(survey);
  shots.resize(std::max(shots.size(), cameras.size()));
  for (size_t i = 0; i < cameras.size(); ++i)
    shots[i] = {i >= own, camera_to_file(level.space, cameras[i])};
  return shots;
}

Outcome compare_with_reference(const Level& level, const Settings& settings, const Snapshot& now,
                               const std::optional<Snapshot>& approved) {
  Outcome outcome{.samples = now.record.parts.size() + now.exposures.size()};
  if (!approved) {
    outcome.defects.push_back(
        {.message =
             "this scene has no reference, though others do; look it over, then run 'snag approve'",
         .position = level.start.value_or(Vec3(0)),
         .unit = ""});
    return outcome;
  }
  Comparison comparison = compare_snapshots(*approved, now, settings);
  for (const Change& change : comparison.changes)
    outcome.defects.push_back(defect_of(level, change));
  outcome.figures = std::move(comparison.figures);
  return outcome;
}

Snapshot snapshot_of(const Survey& survey, const RunContext& context,
                     const std::optional<Snapshot>& earlier) {
  Snapshot now{record_of(survey.level())};
  now.record.scene = context.scene;
  if (!context.shoot) return now;
  now.record.shots = shots_for(survey, earlier, context.same_cameras);
  now.record.renderer = canvas().renderer();
  now.record.studio = studio_edition;
  std::vector<Camera> cameras;
  for (const Record::Shot& shot : now.record.shots)
    cameras.push_back(camera_from_file(survey.level().space, shot.camera));
  auto frames = context.shoot(cameras);
  for (size_t i = 0; i < frames.size(); ++i)
    now.exposures.emplace_back(
        Exposure{std::move(frames[i]), id_and_depth_buffers(survey, cameras[i])});
  return now;
}

Outcome run(const Survey& survey, const Settings& settings, const RunContext& context) {
  if (context.snapshot_folder.empty()) return skipped(hint);
  std::optional<Snapshot> approved;
  std::exception_ptr damage;  // Held until there is a snapshot that can be approved in its place.
  try {
    approved = read_snapshot(context.approved_folder, context.shoot && context.needs_approval);
  } catch (const InputError&) {
    damage = std::current_exception();
  }
  const Snapshot now = snapshot_of(survey, context, approved);
  write_snapshot(now, context.snapshot_folder, Packing::fast);
  if (damage) std::rethrow_exception(damage);
  return context.needs_approval ? compare_with_reference(survey.level(), settings, now, approved)
                                : skipped(hint);
}

}  // namespace

Check reference_check() {
  using enum Setting::Type;
  return {.id = reference_id,
          .summary = "The scene is as it was when it was approved",
          .explanation =
              "The scene's parts, materials, lights and shader counts are held against the record "
              "in `references/`, and each shot against its picture and its depth buffer. Findings "
              "name the cause, such as a part that moved or a colour that changed; a picture that "
              "differs is a finding of its own only where nothing else explains it.\n\n"
              "Where another renderer or another version of snag drew the reference, pictures that "
              "differ are one warning. "
              "An edge that moves by less than a pixel passes, so another processor or back end "
              "does. A crack one pixel wide does not. With `--no-pictures` the record is still "
              "compared. `snag approve` accepts what a run saw.",
          .sample_noun = "item",
          .settings =
              {{"least_move",
                {0.0005},
                {0.00005, 10},
                "Metres from which a part has moved or changed size"},
               {"shades",
                {10},
                {3, 255},
                "Of 255, by which a pixel may lie outside its neighbours' range",
                whole},
               {"broad_shades", {4}, {3, 255}, "Of 255, by which a whole area may shift", whole},
               {"least_pixels", {10}, {1, 1e6}, "Changed pixels that must touch to count", whole}},
          .run_in_context = run};
}

}  // namespace snag
