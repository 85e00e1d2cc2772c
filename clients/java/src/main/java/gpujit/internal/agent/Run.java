package gpujit.internal.agent;

/** One hooked call, between the agent's decision and the program's own instruction. */
interface Run {
    /** Returns the stream or the array with the work that is left for that instruction. */
    Object subject();

    /** Takes the instruction's result, and returns the call's. */
    Object finish(Object result);
}
