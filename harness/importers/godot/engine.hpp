#pragma once

#include "harness/core/scratch.hpp"
#include "harness/importers/godot/dependencies.hpp"
#include "harness/importers/godot/display.hpp"
#include "harness/importers/import.hpp"

namespace snag::godot {

/// `$GODOT`, or else "godot".
[[nodiscard]] std::string program();

/// What that program says its version is. Throws InputError if it is missing or too old.
[[nodiscard]] const std::string& version();

/// Makes sure that a scene can be played: Godot is there, and its project is imported. Throws
/// InputError.
void prepare(const Path& scene, const PlayOptions& options);

/// A scene as the engine built it.
struct Taken {
  Variant scene;  ///< As census.gd writes it down.
  std::vector<std::string> warnings;
  bool has_true_copies = true;  ///< If not, the places of a MultiMesh's copies are not to be had.
};

/// The user's Godot, which plays one scene as often as it is asked to. play.gd is the other side.
class Engine {
 public:
  /// `script`, if given, extends play.gd and takes its place. Throws InputError.
  Engine(Path scene, PlayOptions options, const std::string& script = "");

  /// Starts the engine if it is not running. Throws InputError, and then it is stopped. The seed
  /// that it took last is not played again.
  [[nodiscard]] const Taken& take(std::optional<int64_t> seed);

  [[nodiscard]] const Path& scene() const { return scene_; }
  [[nodiscard]] const Project& project() const { return project_; }

 private:
  [[nodiscard]] ProcessSpec launch(const std::vector<std::string>& flags) const;
  void import(bool anyway) const;
  void start();
  [[nodiscard]] Taken play(std::optional<int64_t> seed);
  [[nodiscard]] std::vector<std::string> hear_out();
  [[nodiscard]] bool has_lost_copies(const Variant& scene) const;
  [[nodiscard]] bool is_on_a_screen() const { return display_ && display_->exists(); }

  Path scene_;
  Project project_;
  PlayOptions options_;
  Scratch scratch_;
  Path script_;
  Dependencies dependencies_;
  std::optional<Display> display_;
  std::optional<Process> process_;
  std::optional<std::pair<std::optional<int64_t>, Taken>> last_;
  bool has_imported_anew_ = false;
};

}  // namespace snag::godot
