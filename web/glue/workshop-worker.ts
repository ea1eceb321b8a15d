// A worker that runs the checker in the workshop's module.

import { initSync, receive } from "workshop-bindings";
import { serve } from "./serve";

serve({ initSync, receive });
