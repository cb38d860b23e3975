/** "emergency_stop" becomes "emergency stop". @param {string} code */
export const plain = (code) => code.replaceAll(/[_.]/g, " ");
