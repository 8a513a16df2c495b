// Starts the app.
import { render } from "preact";
import { App } from "./shell/app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/bracket.css";
import "./styles/league.css";
import "./styles/league-player.css";
import "./styles/lobby.css";
import "./styles/match.css";
import "./styles/overlays.css";
import "./styles/panels.css";
import "./styles/play.css";
import "./styles/reference.css";
import "./styles/standings.css";
import "./styles/screen.css";
import "./styles/timeline.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
