"""The claim check: does the answer say only what the agent read and did?"""
