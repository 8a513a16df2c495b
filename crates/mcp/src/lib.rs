//! An MCP server through which a language model plays one seat. It uses the public protocol only, so
//! the model sees just what any player sees. The tools that play are in `tickpit_tools`.

mod arguments;
mod catalog;
mod player;
mod server_link;

use std::{convert::Infallible, error::Error, sync::Arc, time::Duration};

use futures_util::future::LocalBoxFuture;
use player::Player;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam,
        ContentBlock, Implementation, ListToolsResult, PaginatedRequestParams, RequestId,
        ServerCapabilities, ServerConfig,
    },
    service::{NotificationContext, RequestContext},
};
use serde_json::{Value, json};
use tickpit_client::Client;
use tickpit_tools::{Answer, HOW_TO_PLAY, read};
use tokio::{
    io::DuplexStream,
    sync::{Mutex, watch},
    time::{sleep, timeout},
};

/// After stdin closes, how long a call has to answer. Clients wait about 2 s, and then send a signal.
const LAST_CALL_GRACE: Duration = Duration::from_millis(500);
const LEAVE_LIMIT: Duration = Duration::from_secs(5);

/// A server closes an arena that it has not heard from in 5 minutes, and a turn may take 10.
const HEARTBEAT_PERIOD: Duration = Duration::from_secs(30);

const PIPE_BYTES: usize = 64 * 1024;

/// Serves on stdin and stdout, and blocks until the MCP client disconnects or `stop` is ready. Then
/// gives up any seat.
pub fn serve(client: Client, stop: LocalBoxFuture<'_, ()>) -> Result<(), Box<dyn Error>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(serve_stdio(client, stop));
    // A read of stdin cannot be cancelled, so the runtime must not wait for it.
    runtime.shutdown_background();
    served.map_err(|cause| {
        format!("{cause}; this speaks MCP on stdin and stdout, so have an MCP client start it")
            .into()
    })
}

async fn serve_stdio(client: Client, stop: LocalBoxFuture<'_, ()>) -> Result<(), Box<dyn Error>> {
    let desk = Arc::new(Mutex::new(Desk { player: Player::new(client), last_seat_call: None }));
    let (closing, is_closing) = watch::channel(false);
    let (pipe, input) = tokio::io::duplex(PIPE_BYTES);
    let tools = Tools { desk: Arc::clone(&desk), is_closing };
    let serving = async {
        tools.serve((input, tokio::io::stdout())).await?.waiting().await?;
        Ok(())
    };
    let served = tokio::select! {
        served = serving => served,
        () = pass_on_stdin(pipe) => Ok(()),
        () = stop => Ok(()),
        never = keep_seat_alive(&desk) => match never {},
    };
    closing.send_replace(true);
    _ = timeout(LEAVE_LIMIT, async { desk.lock().await.player.leave().await }).await;
    served
}

/// The MCP library lets pending calls run for seconds after stdin closes, and a client does not wait
/// for that. So this watches for the end.
async fn pass_on_stdin(mut pipe: DuplexStream) {
    _ = tokio::io::copy(&mut tokio::io::stdin(), &mut pipe).await;
    drop(pipe);
    sleep(LAST_CALL_GRACE).await;
}

async fn keep_seat_alive(desk: &Mutex<Desk>) -> Infallible {
    loop {
        sleep(HEARTBEAT_PERIOD).await;
        // A call that holds the lock is in touch with the server itself.
        let heartbeat = desk.try_lock().ok().and_then(|desk| desk.player.heartbeat());
        if let Some(heartbeat) = heartbeat {
            heartbeat.await;
        }
    }
}

/// Calls are served one at a time, because they all use one seat.
struct Desk {
    player: Player,
    /// The latest call that the seat served.
    last_seat_call: Option<RequestId>,
}

struct Tools {
    desk: Arc<Mutex<Desk>>,
    is_closing: watch::Receiver<bool>,
}

impl Tools {
    async fn call(
        &self,
        mut name: &str,
        mut arguments: Value,
        context: &RequestContext<RoleServer>,
    ) -> Answer {
        let mut desk = self.unless_cancelled(context, self.desk.lock()).await?;
        if name == "join" {
            // This is never cut short, since a seat whose token was not read could not be given up.
            if let Some(invitation) = desk.player.take_seat(read(arguments)?).await? {
                desk.last_seat_call = Some(context.id.clone());
                return Ok(invitation);
            }
            (name, arguments) = ("observe", json!({}));
        }
        if Player::is_seat_tool(name) {
            desk.last_seat_call = Some(context.id.clone());
        }
        self.unless_cancelled(context, desk.player.call(name, arguments)).await?
    }

    async fn unless_cancelled<T>(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl Future<Output = T>,
    ) -> Result<T, String> {
        let (mut is_closing, cancelled) = (self.is_closing.clone(), "The call was cancelled.");
        tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(cancelled.into()),
            _ = is_closing.wait_for(|&is_closing| is_closing) => Err(cancelled.into()),
            done = work => Ok(done),
        }
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        let instructions = format!(
            "You drive one unit in a tickpit arena, under fog of war. Call `rules` once, then `join`. \
             {HOW_TO_PLAY}"
        );
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tickpit", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalog::tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let result = match self.call(&request.name, arguments, &context).await {
            Ok(output) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(output.text)]);
                result.structured_content = output.data;
                result
            }
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        };
        Ok(result.into())
    }

    /// A cancellation can cross its answer on the way, and the client then throws that answer away.
    async fn on_cancelled(
        &self,
        cancelled: CancelledNotificationParam,
        _: NotificationContext<RoleServer>,
    ) {
        let mut desk = self.desk.lock().await;
        if desk.last_seat_call.take_if(|id| cancelled.request_id.as_ref() == Some(id)).is_some() {
            desk.player.take_back_view();
        }
    }
}
