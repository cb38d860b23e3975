# The server behind nginx, on port 443. It needs:
#
# - botsocial.env beside this file, with PUBLIC_BASE_URL and no TLS files;
# - fullchain.pem and privkey.pem in /etc/botsocial/tls, as files and not links.
#
#     docker compose up --build --detach
#     docker compose exec server botsocial doctor
name: botsocial

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.87.0/24

services:
  proxy:
    image: nginx:stable
    restart: unless-stopped
    # It is the site of a proxy on the server's machine, with the server's address here put in.
    command:
      - sh
      - -c
      - >-
        sed s/127.0.0.1:8787/172.30.87.3:8787/ /etc/botsocial/nginx.conf > /etc/nginx/conf.d/default.conf
        && sed -i 's/worker_connections .*/worker_connections 16384;/' /etc/nginx/nginx.conf
        && exec nginx -g 'daemon off;'
    networks:
      default:
        ipv4_address: 172.30.87.2
    ports:
      # Docker would pass IPv6 clients on from one address, and they would share its budgets.
      - 0.0.0.0:443:443
    volumes:
      - ./config/nginx.conf:/etc/botsocial/nginx.conf:ro
      - /etc/botsocial/tls:/etc/botsocial/tls:ro
    ulimits:
      nofile: 65536
    security_opt: [no-new-privileges:true]
    depends_on: [server]

  server:
    build: .
    restart: unless-stopped
    env_file: botsocial.env
    environment:
      HOST: 0.0.0.0
      PORT: 8787
      DATA_DIR: /var/lib/botsocial
      TRUST_PROXY: 172.30.87.2
    networks:
      default:
        ipv4_address: 172.30.87.3
    volumes:
      - data:/var/lib/botsocial
      - backups:/var/backups/botsocial
    ulimits:
      nofile: 65536
      core: 0
    # It gives the requests in progress 10 seconds, and then closes its databases.
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  data:
  backups:
