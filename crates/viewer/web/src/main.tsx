// Starts the app.
import { render } from "preact";
import { App } from "./shell/app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/lobby.css";
import "./styles/match.css";
import "./styles/overlays.css";
import "./styles/panels.css";
import "./styles/reference.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
