export { musicOperations } from "./api-services.ts";
export { settleTask } from "./settle-task.ts";
export { sweepTasks } from "./sweep-tasks.ts";
