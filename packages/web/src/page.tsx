import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/shell.css";
import "./styles/try.css";
import "./styles/message.css";
import "./styles/reading.css";
import "./styles/history.css";
import "./styles/usage.css";

render(<App />, document.body.appendChild(document.createElement("div")));
