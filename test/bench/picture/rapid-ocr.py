# Reads each picture that standard input names, and answers with its text on a line of JSON.
import json
import sys

from rapidocr import RapidOCR

engine = RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": int(sys.argv[1])})
for path in sys.stdin:
    print(json.dumps("\n".join(engine(path.strip()).txts or [])), flush=True)
