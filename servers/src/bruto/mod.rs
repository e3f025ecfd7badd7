//! The catalogue of bruto-mcp.

mod prompt;

use brukit_core::bruto::{Bruto, Illustrated};
use brukit_core::{Call, Error, Result};

use crate::catalogue::Effect::{Add, Read, Write};
use crate::catalogue::{Image, Product, Prompt, Reply, Tool};

const READING: &str = "reading";
const WORKING: &str = "working";
const PLANNING: &str = "planning";

impl Product for Bruto {
    const NAME: &'static str = "bruto-mcp";
    const INSTRUCTIONS: &'static str = "\
A Bruto board holds a project's tasks as notes, and the user watches it while you work. Use these tools \
for it, and never edit .bruto/workspace.json yourself.
Read get_context first.
Then claim_note hands you the next note, which no other agent will get. Pass resume: true when you start, to \
get back a note that you hold, and waitMs to wait for work. Do the work, and call answer_note with what you did \
and the files you changed; the user reviews it there. If you tested with bruno-mcp, pass the runIds as runs.
If you need the user, answer_note with the status blocked and your question; get_note with waitMs waits for the reply.
Standing rules hold for every task. Rules, read-only notes and ghosts are never answered, edited or moved.
Record work that you discover with create_note, or a whole plan with create_notes.
Mend a note with update_note, and a wrong arrow with the mode of connect_notes.
Pass the same id of your own as agent on every write: it tells you from other agents, also after a restart.";
    const HABITUAL_ARGUMENTS: &[&str] = &["agent"];

    fn tools() -> Vec<Tool<Self>> {
        vec![
            Tool::new(
                "list_notes",
                Read,
                READING,
                "List the Bruto board's open notes, or those asked for, with id and status.",
                Self::list_notes,
            ),
            Tool::new(
                "search_notes",
                Read,
                READING,
                "Find notes, closed ones too, with every word in their texts, files, links or id.",
                Self::search_notes,
            ),
            Tool::new(
                "get_context",
                Read,
                READING,
                "Start here: the project's instructions, standing rules and notes as Markdown.",
                Self::get_context,
            ),
            Tool::new(
                "get_note",
                Read,
                READING,
                "Read one note or ghost in full, with its arrows and evidence.",
                Self::get_note,
            ),
            Tool::new(
                "get_history",
                Read,
                READING,
                "Read who did what, newest first, and which answered files have changed since.",
                Self::get_history,
            ),
            Tool::new(
                "claim_note",
                Write,
                WORKING,
                "Take a note so that no other agent does: the named one, else one sent back, else the next \
                 ready todo. Sets in-progress and returns it with the answers that lead to it and the standing rules.",
                Self::claim_note,
            ),
            Tool::new(
                "set_status",
                Write,
                WORKING,
                "Move a note without answering it, or send it back with feedback.",
                Self::set_status,
            ),
            Tool::new(
                "set_environment",
                Write,
                WORKING,
                "Record where a note's work is deployed. Protected environments are the user's.",
                Self::set_environment,
            ),
            Tool::new(
                "answer_note",
                Write,
                WORKING,
                "Report your work on a note and send it to review, which clears the feedback that you were shown.",
                Self::answer_note,
            ),
            Tool::new(
                "create_note",
                Add,
                PLANNING,
                "Add a note. Starts a board if the project has none.",
                Self::create_note,
            ),
            Tool::new(
                "create_notes",
                Add,
                PLANNING,
                "Add a plan of up to 200 notes with their arrows, all or nothing.",
                Self::create_notes,
            ),
            Tool::new(
                "update_note",
                Write,
                PLANNING,
                "Mend a note's title, description, kind, files or links. The log keeps what is replaced.",
                Self::update_note,
            ),
            Tool::new(
                "connect_notes",
                Write,
                PLANNING,
                "Draw or mend an arrow: the note `to` waits for the note `from`.",
                Self::connect_notes,
            ),
        ]
    }

    fn prompts() -> Vec<Prompt> {
        vec![prompt::WORK_ON_NOTES]
    }

    fn failure(error: &Error) -> String {
        // A quoted line ends with a caret, which the hint must not seem to belong to.
        let gap = if error.message().contains('\n') { '\n' } else { ' ' };
        format!("{}{gap}{}", error.message(), error.hint())
    }

    /// A tool logs its own calls under the board's lock. This logs those that never reached it.
    fn observe(&self, call: &Call, outcome: &mut Result<Reply>) {
        let Err(error) = outcome else { return };
        let turns_it_away =
            |tool: &Tool<Self>| tool.name == call.tool && tool.conform(&mut call.arguments.clone()).is_err();
        if Self::tools().iter().any(turns_it_away)
            && let Err(cause) = self.log_refusal(call, error)
        {
            tracing::warn!("a refused call of {} was not logged: {cause}", call.tool);
        }
    }
}

impl From<Illustrated> for Reply {
    fn from(Illustrated { text, images }: Illustrated) -> Self {
        let images = images.into_iter().map(|image| Image { mime_type: image.mime_type, base64: image.data });
        Self::Text { text, images: images.collect() }
    }
}
