import { render } from "preact";
import "./styles/base.css";

render(<h1>mediabus</h1>, document.body);
