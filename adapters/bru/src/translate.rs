//! Running `@usebruno/converters`, which comes with the CLI, in the CLI's own process.

use std::time::Duration;

use brukit_ports::bru::{PostmanJob, Translation};
use brukit_ports::storage::Limit;
use brukit_ports::{Caller, Code, Error, RelPath, Result};
use serde_json::{Value, json};

use crate::BruCli;
use crate::launch::{Ending, Invocation};
use crate::preload::STAND_INS;

/// The files of `preload/postman.cjs`, in the private folder.
const INPUT: &str = "postman.json";
const OUTPUT: &str = "bruno.json";

/// What it prints before the number of parts that are done.
const PROGRESS: &str = "brukit:translated ";

/// The deadline grows with the job, which takes a small share of this.
const TIME_FOR_A_PART: Duration = Duration::from_millis(200);

impl BruCli {
    pub(crate) async fn translate_postman(
        &self,
        job: PostmanJob,
        caller: &dyn Caller,
    ) -> Result<Translation> {
        let (cli, private, top) = (self.find_cli()?, self.private_folder()?, RelPath::default());
        let parts = job.requests.len() + job.scripts.len();
        let mut input = json!({ "scripts": job.scripts });
        input["requests"] = job.requests.into();
        private.write(&top.join(INPUT), &mut input.to_string().as_bytes())?;
        drop(input);

        let invocation = Invocation {
            private: &*private,
            folder: &top,
            arguments: &STAND_INS.map(str::to_owned),
            variables: &job.process_variables,
            run: Value::Null,
            translation: json!({"input": INPUT, "output": OUTPUT, "progress": PROGRESS}),
        };
        let child = self.launch(&cli, &invocation, &invocation.write(self)?, &STAND_INS).await?;
        let timeout = self.settings.timeout.saturating_add(TIME_FOR_A_PART.saturating_mul(parts as u32));
        let mut on_line = |line: &str| {
            if let Some(done) = line.strip_prefix(PROGRESS).and_then(|count| count.parse().ok()) {
                caller.progress(done, Some(parts as u64), "Translating requests and scripts");
            }
        };
        // What the converters print may quote a credential, so none of it is passed on.
        match self.supervise(child, timeout, &|| caller.is_cancelled(), &mut on_line).await.ending {
            Ending::Exited(_) => {}
            Ending::Cancelled => {
                return Err(Error::new(Code::Cancelled, "The import was cancelled.", "Nothing was changed."));
            }
            Ending::TimedOut => {
                return Err(Error::new(
                    Code::RunTimeout,
                    format!("Bruno's converters did not finish within {} ms.", timeout.as_millis()),
                    "Nothing was changed. Raise BRUNO_MCP_RUN_TIMEOUT_MS, or export fewer requests.",
                ));
            }
        }
        let output = self.ports.storage.read(&private.location().join(OUTPUT), Limit::NONE)?;
        output.and_then(|output| serde_json::from_slice(&output.bytes).ok()).ok_or_else(|| {
            Error::new(
                Code::CliUnavailable,
                format!("Bruno's converters could not be run with the bru at {}.", cli.path.display()),
                "Nothing was changed. Ask the user to run `bruno-mcp install-bru`. BRUNO_CLI_PATH must not \
                 name another bru.",
            )
        })
    }
}
