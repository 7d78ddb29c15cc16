launch: vecadd global=256 float[256]:random float[256]:random(-1000,1000) float[256]
