// The messages on a seat's, a spectator's and an onlooker's WebSocket.
import type { Schemas } from "./schemas";

export type ServerMessage = Schemas["ServerMessage"];
