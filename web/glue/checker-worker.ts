// A worker that runs the checker in the page's own module.

import { initSync, receive } from "page-bindings";
import { serve } from "./serve";

serve({ initSync, receive });
