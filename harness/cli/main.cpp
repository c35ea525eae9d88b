#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "checks/catalogue.hpp"
#include "harness/cli/commands.hpp"
#include "harness/render/shader_timing.hpp"
#include "reports/phrases.hpp"

namespace snag {
namespace {

/// Where the flags go, and what the chosen command is to do with them.
struct Arguments {
  RunOptions run{catalogue()};
  SweepOptions sweep;
  FilmOptions film;
  ReviewOptions review;
  std::vector<std::string> words;
  std::string output;
  bool flag = false;
  std::function<int()> action;

  [[nodiscard]] std::vector<Path> paths() const { return {words.begin(), words.end()}; }
};

void add_path(CLI::App& command, const std::string& flag, Path& path, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&](const std::string& text) { path = text; }, help)
      ->type_name("DIR");
}

void add_level_flags(CLI::App& command, RunOptions& run) {
  Overrides& given = run.overrides;
  command.add_option_function<double>(
      "--scale",
      [&](double scale) {
        if (!(scale >= 1e-6 && scale <= 1e6))
          throw CLI::ValidationError("--scale", "expected a number above 0");
        given.metres_per_unit = scale;
      },
      "Metres in one unit of an imported level");
  command
      .add_option_function<std::string>(
          "--up", [&](const std::string& axis) { given.z_up = axis == "z"; },
          "The axis that is up in an imported level")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case));
  command
      .add_option_function<std::vector<double>>(
          "--start",
          [&](const std::vector<double>& at) {
            if (!(std::abs(at[0]) + std::abs(at[1]) + std::abs(at[2]) < 1e9))
              throw CLI::ValidationError("--start", "expected three finite numbers");
            given.start = {at[0], at[1], at[2]};
          },
          "Where the player starts, in the level's own units")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->type_name("X,Y,Z");
  command.add_flag("--open-sky", given.open_sky,
                   "The level is outdoors: only the void below the horizon counts");
  command.add_flag("--allow-script-errors", given.allows_script_errors,
                   "Take a Godot scene even if its scripts fail, with a warning for each");
}

void add_format(CLI::App& command, RunOptions& run) {
  command.add_option("--format", run.format, "What to print")
      ->check(CLI::IsMember({"text", "json"}));
}

void add_drawing_flags(CLI::App& command, RunOptions& run) {
  add_level_flags(command, run);
  add_path(command, "--out", run.out, "Where the report goes (snag-report)");
  command.add_option("-j,--jobs", run.jobs, "How many cores to use (all)")
      ->check(CLI::Range(1, 1024));
  command
      .add_option_function<std::string>(
          "--renderer",
          [&](const std::string& name) {
            run.backend = name == "egl" ? Backend::egl : Backend::osmesa;
          },
          "The back end (OSMesa where it is installed); EGL uses a GPU if there is one")
      ->check(CLI::IsMember({"osmesa", "egl"}));
}

void add_checking_flags(CLI::App& command, RunOptions& run) {
  command.add_option("--only", run.only, "Run these checks alone")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ID,...");
  command.add_option("--skip", run.skip, "Leave these checks out")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ID,...");
  add_format(command, run);
  command.add_flag("-q,--quiet", run.quiet, "Print nothing of the scenes that pass");
  command.add_flag("-v,--verbose", run.verbose,
                   "Also print expected findings, and every measurement");
  command.add_flag_callback(
      "--no-pictures", [&] { run.pictures = false; }, "Give verdicts without drawing anything");
  command
      .add_option("--timeout", run.timeout_s,
                  "Seconds after which a check of one scene is stopped (600)")
      ->check(CLI::Range(0.1, 1e6));
  add_drawing_flags(command, run);
}

void add_previous(CLI::App& command, RunOptions& run) {
  add_path(command, "--previous", run.previous,
           "An earlier run, to show what is new and what is fixed");
}

void add_batch_flags(CLI::App& command, RunOptions& run) {
  add_checking_flags(command, run);
  command.add_option("--shard", run.shard, "Do one share of the work, for 'snag merge'")
      ->type_name("I/N");
  add_previous(command, run);
}

void add_review_flags(CLI::App& command, ReviewOptions& review) {
  add_path(command, "--from", review.from, "The finished run (snag-report)");
  command.add_option("--scene", review.scenes, "This scene alone; may be repeated")
      ->allow_extra_args(false);
}

std::string completion_script(const CLI::App& app) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += command->get_name() + " ";
    cases += fmt::format("    {}) flags='", command->get_name());
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) cases += "--" + name + " ";
    }
    cases += "' ;;\n";
  }
  return fmt::format(R"(_snag() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} last=${{COMP_WORDS[COMP_CWORD - 1]}} flags=
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then flags='{}'
  elif [[ $last == @(explain|--only|--skip) ]]; then flags=$(snag checks | cut -d' ' -f1)
  elif [[ $word != -* ]]; then flags=
  fi
  COMPREPLY=($(compgen -W "$flags" -- "$word"))
}}
complete -o default -F _snag snag
)",
                     cases, names);
}

std::string man_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH SNAG 1 \"\" \"snag {}\"\n.SH NAME\nsnag \\- {}\n.SH SYNOPSIS\n.B snag\n.I "
      "COMMAND\n[OPTIONS]\n.SH COMMANDS\n",
      SNAG_VERSION, app.get_description());
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS {}\n{}.\n", command->get_name(), command->get_description());
    for (const CLI::Option* option : command->get_options()) {
      if (option != command->get_help_ptr())
        page += fmt::format(".TP\n.B {}\n{}.\n", option->get_name(true, true),
                            option->get_description());
    }
  }
  return page + ".SH EXIT STATUS\n" + app.get_footer() + "\n";
}

CLI::App& add_command(CLI::App& app, Arguments& args, const std::string& name,
                      const std::string& help, const std::function<int()>& action) {
  return *app.add_subcommand(name, help)->callback([&args, action] { args.action = action; });
}

void add_run_commands(CLI::App& app, Arguments& args) {
  auto& check = add_command(app, args, "check", "Check plans and levels, and write a report",
                            [&] { return check_command(args.paths(), args.run, args.flag); });
  check
      .add_option("PATH", args.words,
                  fmt::format("Plans (*.plan.toml), levels ({}) or folders of them",
                              fmt::join(level_extensions(), ", ")))
      ->required();
  add_batch_flags(check, args.run);
  check.add_flag("--markers", args.run.markers,
                 "Also write each level with markers at its findings, to open in an editor");
  check.add_flag("--watch", args.flag, "Check again whenever a file is saved");
  check.add_flag_callback(
      "--no-cache", [&] { args.run.cache = false; }, "Check even the scenes that have not changed");

  auto& compare =
      add_command(app, args, "compare", "Show before and after from the same cameras",
                  [&] { return compare_command(args.words[0], args.words[1], args.run); });
  compare
      .add_option("SIDES", args.words,
                  "BEFORE and AFTER: levels, PLAN@VARIANT, REVISION:PATH or finished runs")
      ->expected(2)
      ->required();
  add_checking_flags(compare, args.run);

  auto& sweep = add_command(app, args, "sweep", "Check many generated levels",
                            [&] { return sweep_command(args.sweep, args.run); });
  sweep.add_option("--seeds", args.sweep.seeds, "The first and last seed")
      ->type_name("A..B")
      ->required();
  sweep.add_option(
      "GENERATOR", args.sweep.generator,
      "A Godot scene or, after --, a command with {seed} and {out} (the built-in planner)");
  sweep.add_option("--ending", args.sweep.ending, "What the generator writes (plan.toml)")
      ->check(CLI::IsMember({"plan.toml", "glb", "gltf", "obj"}));
  sweep
      .add_option_function<double>(
          "--generator-timeout", [&](double limit_s) { args.sweep.generator_limit_s = limit_s; },
          "Seconds that it may take for one seed (60)")
      ->check(CLI::Range(0.1, 1e6));
  sweep.add_flag_callback(
      "--no-shrink", [&] { args.sweep.shrink = false; }, "Leave failing plans at their full size");
  add_batch_flags(sweep, args.run);

  auto& merge = add_command(app, args, "merge", "Join the shards of a run into one report",
                            [&] { return merge_command(args.paths(), args.run); });
  merge.add_option("DIR", args.words, "The folder of each shard")->required();
  add_path(merge, "--out", args.run.out, "Where the report goes (snag-report)");
  add_format(merge, args.run);
  add_previous(merge, args.run);
}

void add_level_commands(CLI::App& app, Arguments& args) {
  auto& info =
      add_command(app, args, "info", "Say what was read from a level, and what was left out",
                  [&] { return info_command(args.words[0], args.run); });
  add_format(info, args.run);
  add_level_flags(info, args.run);
  auto& build = add_command(app, args, "build", "Write a plan as a GLB file",
                            [&] { return build_command(args.words[0], args.output, args.run); });
  build.add_option("-o,--output", args.output, "The file to write")
      ->type_name("LEVEL.glb")
      ->required();
  auto& sheet = add_command(app, args, "sheet", "Draw a contact sheet, or a film",
                            [&] { return sheet_command(args.words[0], args.run, args.film); });
  add_drawing_flags(sheet, args.run);
  sheet.add_flag("--film", args.run.film, "Film a walk through the level, with ffmpeg");
  sheet.add_option("--turntable", args.film.turntable, "Film a swing round this part instead")
      ->type_name("PART");
  sheet.add_option("--seconds", args.film.seconds, "The film's length (30)")
      ->check(CLI::Range(1, 120));
  for (CLI::App* command : {&info, &build, &sheet})
    command->add_option("PATH", args.words, "A plan, PLAN@VARIANT, a level or SCENE@SEED")
        ->expected(1)
        ->allow_extra_args(false)
        ->required();
}

void add_project_commands(CLI::App& app, Arguments& args) {
  auto& init =
      add_command(app, args, "init", "Write a snag.toml that suits the levels in a folder",
                  [&] { return init_command(args.output.empty() ? "." : args.output, args.flag); });
  init.add_option("DIR", args.output, "The project's folder (this one)");
  init.add_flag("--addon", args.flag,
                "Install or update the add-on for Godot's editor, without asking");
  auto& approve = add_command(app, args, "approve", "Make what a finished run saw the references",
                              [&] { return approve_command(args.review); });
  add_review_flags(approve, args.review);
  auto* shot = approve.add_option("--shot", args.review.shot, "This shot of the scene alone")
                   ->check(CLI::Range(1, 1000));
  approve.add_option("--change", args.review.change, "This finding of 'reference' alone")
      ->type_name("ID")
      ->excludes(shot);
  approve.add_flag("--prune", args.review.prune,
                   "Also remove the references of scenes that no longer exist");
  add_review_flags(
      add_command(app, args, "baseline",
                  "Take a finished run's findings as known, so that only new or worse ones fail",
                  [&] { return baseline_command(args.review); }),
      args.review);
  auto& waive = add_command(app, args, "waive", "Add a waiver for one finding to snag.toml",
                            [&] { return waive_command(args.review); });
  waive.add_option("ID", args.review.id, "The finding's id")->required();
  waive.add_option("--reason", args.review.reason, "Why it may stay (asked for at a terminal)");
  waive.add_option("--expires", args.review.expires, "The last day on which the waiver holds")
      ->type_name("YYYY-MM-DD");
  add_review_flags(waive, args.review);
}

void add_help_commands(CLI::App& app, Arguments& args) {
  const auto print = [](const std::string& text) {
    return std::fputs(text.c_str(), stdout) < 0 ? 2 : 0;
  };
  add_command(app, args, "checks", "List the checks", [&] {
    return checks_command(args.flag);
  }).add_flag("--markdown", args.flag, "Print the manual's page on them");
  add_command(app, args, "explain", "Say what a check does, and list its settings",
              [&] { return explain_command(args.output); })
      .add_option("ID", args.output, "A check")
      ->required();
  add_command(app, args, "completion", "Print the completion script for bash",
              [&app, print] { return print(completion_script(app)); });
  add_command(app, args, "man", "Print the manual page",
              [&app, print] { return print(man_page(app)); });
}

int run(int count, char** words) {
  CLI::App app("find the faults in 3D game levels", "snag");
  app.set_version_flag("--version", "snag " SNAG_VERSION);
  app.footer(
      "Exit 0: clean. Exit 1: a new error was found. Exit 2: something could not be checked.");
  app.require_subcommand(0, 1);
  Arguments args;
  add_run_commands(app, args);
  add_level_commands(app, args);
  add_project_commands(app, args);
  add_help_commands(app, args);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (args.action) return args.action();
  fmt::print(stderr, "{}", app.help());
  return 2;
}

}  // namespace
}  // namespace snag

int main(int count, char** words) {
  try {
    snag::serve_shader_timing({words, static_cast<size_t>(count)});
    return snag::run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", snag::printable(error.what()).c_str());
    return 2;
  }
}
