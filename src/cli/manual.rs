//! `understudy manual`: the man pages and shell completions, for a package.

use std::fs::create_dir_all;
use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The folder that will be /usr/share
    share: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let (mut command, pages) = (super::Command::command().disable_help_subcommand(true), args.share.join("man/man1"));
    create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), pages)?;
    for (shell, folder) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/vendor-completions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ] {
        create_dir_all(args.share.join(folder))?;
        clap_complete::generate_to(shell, &mut command, "understudy", args.share.join(folder))?;
    }
    Ok(())
}
